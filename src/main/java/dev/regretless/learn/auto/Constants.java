package dev.regretless.learn.auto;

/** A value for each {@link Constant}. Models use {@link #RELEASED}, and only the search for constants uses others. */
public interface Constants {
    Constants RELEASED = Constant::released;

    double of(Constant constant);
}
