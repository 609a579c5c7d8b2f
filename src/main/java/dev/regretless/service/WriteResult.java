package dev.regretless.service;

import dev.regretless.error.InvalidInputException;
import dev.regretless.model.Receipt;
import java.util.List;

/**
 * What came of a write.
 *
 * @param unlabelled lines of Vowpal Wabbit text that had no label, and so were not learned
 * @param skipped bad rows that were passed over
 * @param faults what was wrong with the first few skipped rows
 */
public record WriteResult(Receipt receipt, long unlabelled, long skipped, List<InvalidInputException> faults) {}
