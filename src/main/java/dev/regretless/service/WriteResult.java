package dev.regretless.service;

import dev.regretless.input.InvalidInputException;
import dev.regretless.model.Receipt;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * What came of a write.
 *
 * @param frozen whether the rows were only scored
 * @param unlabelled rows with nothing to learn: Vowpal Wabbit text with no label, or counts of no impressions
 * @param skipped bad rows that were passed over
 * @param faults what was wrong with the first few skipped rows
 * @param warning set if the model's latest examples, with these, are grouped by label
 * @param warnings about the columns and values of a file
 */
public record WriteResult(
        Receipt receipt,
        boolean frozen,
        long unlabelled,
        long skipped,
        List<InvalidInputException> faults,
        @Nullable String warning,
        List<String> warnings) {}
