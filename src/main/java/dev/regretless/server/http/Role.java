package dev.regretless.server.http;

/** What a caller may do. Each includes those before it. */
enum Role {
    ANYONE,
    PREDICT,
    UPDATE,
    ADMIN
}
