package dev.regretless.service.view;

/** The name by which auctions can ask for a catalog. */
public record CatalogView(String catalog) {}
