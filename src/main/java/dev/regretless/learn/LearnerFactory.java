package dev.regretless.learn;

/** Makes new learners with settings that have been checked. */
public interface LearnerFactory {
    Learner create(boolean intercept, long memoryBytes);
}
