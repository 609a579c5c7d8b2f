package dev.regretless.format.audit;

import dev.regretless.feature.Example;
import dev.regretless.feature.FeatureSettings;
import dev.regretless.feature.Features;
import dev.regretless.feature.RowVariants;
import java.io.IOException;

/** Reads an input once more with other feature settings, in step with its first reader, to give each row a variant. */
public final class VariantReader {
    private final ValidatingRowReader rows;
    private final RowVariants variants;
    private Example variant = new Example();
    private boolean ended;

    /** Takes a reader whose hasher has these settings. */
    public VariantReader(ValidatingRowReader rows, FeatureSettings features) {
        this.rows = rows;
        this.variants = new RowVariants(features);
    }

    /**
     * Appends the variant of the row with a {@link ValidatingRowReader#number}, or else a note that it was refused, and
     * then returns false. The numbers must rise from call to call.
     */
    public boolean appendTo(Features row, long number) throws IOException {
        while (!ended && rows.number() < number) {
            if (row.names() != null) {
                variant.features().keepNames();
            } else if (variant.features().names() != null) {
                variant = new Example();
            }
            ended = !rows.next(variant);
        }
        if (ended || rows.number() != number) {
            variants.appendRefusal(row);
            return false;
        }
        variants.append(row, variant.features());
        return true;
    }
}
