// Drives the console in a real Chromium. The suites run in one process, so that they share a browser and a service.
import "./console-pages.mjs";
import "./console-monitoring.mjs";
import "./console-steering.mjs";
import "./console-training.mjs";
import "./console-trouble.mjs";
import "./console-truth.mjs";
