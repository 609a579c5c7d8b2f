package dev.regretless.service.view;

import com.fasterxml.jackson.annotation.JsonValue;
import java.util.Map;

/** The OpenAPI document, which is sent as it is. */
public record ApiDocument(@JsonValue Map<String, Object> content) {}
