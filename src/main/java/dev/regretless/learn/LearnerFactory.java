package dev.regretless.learn;

/** Creates learners from validated settings. */
public interface LearnerFactory {
    Learner create(boolean intercept, long memoryBytes);
}
