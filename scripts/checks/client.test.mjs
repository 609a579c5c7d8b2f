// A client that the stock OpenAPI Generator makes from the served document.
import assert from "node:assert/strict";
import { writeFileSync } from "node:fs";
import { createRequire } from "node:module";
import { join, resolve } from "node:path";
import { test } from "node:test";
import { regretless, run, work } from "./support.mjs";

test("a generated client creates a model, updates it and ranks candidates", async () => {
  const basePath = await regretless("serve").address();
  const cwd = work;
  writeFileSync(join(work, "api.json"), await (await fetch(`${basePath}/v3/api-docs`)).text());
  run("java", ["-jar", process.env.OPENAPI_GENERATOR, "generate", "-i", "api.json", "-g", "typescript-fetch", "-o", "client"], { cwd });
  run(resolve("scripts/node_modules/.bin/tsc"), ["--target", "es2020", "--module", "commonjs", "client/index.ts"], { cwd });
  const { Configuration, ModelsApi, ServingApi } = createRequire(import.meta.url)(join(work, "client/index.js"));
  const [models, serving] = [ModelsApi, ServingApi].map((Api) => new Api(new Configuration({ basePath })));

  const created = await models.createModel({ model: "ads", settings: { learner: { type: "ftrl", alpha: 0.5 } } });
  assert.equal(created.settings.learner.alpha, 0.5);
  const events = Array.from({ length: 100 }, (_, i) => ({ features: { ad: i % 2 ? "good" : "poor" }, label: i % 2 }));
  assert.equal((await serving.update({ model: "ads", updateRequest: { events } })).accepted, 100);
  const candidates = ["poor", "good"].map((ad) => ({ id: ad, features: { ad } }));
  const { predictions } = await serving.predict({ model: "ads", predictRequest: { features: { site: "news" }, candidates, top: 2 } });
  assert.deepEqual(predictions.map((it) => it.id), ["good", "poor"]);
  assert.equal((await models.listModels())[0].examples, 100);
});
