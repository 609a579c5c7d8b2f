package dev.regretless.service;

import dev.regretless.follow.ServedModel;
import dev.regretless.input.InvalidInputException;
import dev.regretless.input.Reason;
import dev.regretless.input.Refusal;
import dev.regretless.input.UserText;
import java.lang.ref.WeakReference;
import java.util.Collection;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.Function;
import java.util.stream.Collectors;

/**
 * The catalogs that this process has been sent. They are a cache, and in no log: a caller sends one again when it is
 * told that it is unknown. Finding one takes no lock.
 *
 * <p>Room is made at the cost of whoever has the most: first by key, then by address, and then by model. Of those
 * catalogs, the one that has gone unused for longest goes. So a flood takes at most half the room from others.
 */
public final class Catalogs {
    /** Each counts as at least this part of the whole, which bounds their number. */
    private static final int MOST = 1000;

    private static final List<Function<Held, String>> OWNERS =
            List.of(held -> held.caller.key, held -> held.caller.address, held -> held.name.model);

    private final long maxBytes;
    private final Map<Name, Held> byName = new ConcurrentHashMap<>();

    /** Who has sent a catalog: the name of the key, and the address. */
    public record Caller(String key, String address) {}

    private record Name(String model, String catalog) {}

    /** It must not keep a deleted model in the heap. */
    private record Held(
            Name name, Catalog catalog, Caller caller, WeakReference<ServedModel> model, AtomicLong usedAt) {}

    public Catalogs(long maxBytes) {
        this.maxBytes = maxBytes;
    }

    Catalog find(ServedModel model, String name) {
        Held held = byName.get(new Name(model.name(), name));
        if (held == null || !model.equals(held.model.get())) {
            throw new Refusal(
                    Reason.UNKNOWN_CATALOG,
                    "this process does not have the catalog " + UserText.quote(name) + "; post it again");
        }
        held.usedAt.lazySet(System.nanoTime());
        return held.catalog;
    }

    synchronized void add(ServedModel model, Catalog catalog, Caller caller) {
        if (catalog.bytes() > maxBytes / 2) {
            throw InvalidInputException.tooLarge(
                    "the catalog takes " + catalog.bytes() + " bytes of memory, and one may take " + maxBytes / 2
                            + ", which is half of limits.catalog-memory");
        }
        var added = new Held(
                new Name(model.name(), catalog.name()),
                catalog,
                caller,
                new WeakReference<>(model),
                new AtomicLong(System.nanoTime()));
        Held known = byName.get(added.name);
        if (known != null && model.equals(known.model.get())) {
            known.usedAt.set(System.nanoTime());
            return;
        }
        if (!model.hasRoomFor(catalog.bytes())) {
            throw new Refusal(Reason.BUSY, "the models leave no memory for a catalog; send the candidates in full");
        }
        Optional.ofNullable(known).ifPresent(this::remove);
        byName.values().removeIf(held -> held.model.get() == null);
        byName.put(added.name, added);
        model.addCachedBytes(catalog.bytes());
        while (weightOf(byName.values()) > maxBytes) {
            remove(leastOwed(added));
        }
    }

    /** The one just added counts in its owners' shares, but does not go, since it could then never be used. */
    private Held leastOwed(Held added) {
        Collection<Held> group = byName.values();
        for (Function<Held, String> owner : OWNERS) {
            group = group.stream().collect(Collectors.groupingBy(owner)).values().stream()
                    .filter(owned -> !owned.equals(List.of(added)))
                    .max(Comparator.comparingLong(this::weightOf))
                    .orElseThrow();
        }
        long now = System.nanoTime();
        return group.stream()
                .filter(held -> !held.equals(added))
                .max(Comparator.comparingLong(held -> now - held.usedAt.get()))
                .orElseThrow();
    }

    private long weightOf(Collection<Held> some) {
        return some.stream()
                .mapToLong(held -> Math.max(held.catalog.bytes(), maxBytes / MOST))
                .sum();
    }

    private void remove(Held held) {
        byName.remove(held.name);
        Optional.ofNullable(held.model.get()).ifPresent(model -> model.addCachedBytes(-held.catalog.bytes()));
    }
}
