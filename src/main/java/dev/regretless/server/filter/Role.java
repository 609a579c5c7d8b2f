package dev.regretless.server.filter;

/** What a caller may do. Each role may also do all that the roles before it may. */
enum Role {
    ANYONE,
    PREDICT,
    UPDATE,
    ADMIN
}
