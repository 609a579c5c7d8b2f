package dev.regretless.feature;

import java.util.HashSet;
import java.util.Set;

/**
 * The rules for a value that is an object. Its members are fields of their own, such as {@code site.domain}, unless it
 * is an object of names to numbers, such as {@code {"sale": 0.4}}.
 */
public final class NestedFields {
    private final FeatureHasher hasher;
    private final Set<String> declared = new HashSet<>();

    /** The fields below which some field has a kind. */
    private final Set<String> parents = new HashSet<>();

    NestedFields(FeatureHasher hasher, Set<String> declaredNames) {
        this.hasher = hasher;
        for (String name : declaredNames) {
            declared.add(Field.fold(name));
            for (int dot = name.indexOf('.'); dot > 0; dot = name.indexOf('.', dot + 1)) {
                parents.add(Field.fold(name.substring(0, dot)));
            }
        }
    }

    /** Whether a field below this one has a kind of its own. */
    public boolean hasDeclaredMembers(String name) {
        return !parents.isEmpty() && parents.contains(Field.fold(name));
    }

    public boolean isDeclared(String name) {
        return declared.contains(Field.fold(name));
    }

    /** Whether an object that has only numbers is one of names to numbers. One within another needs a linear kind. */
    public boolean takesNamedNumbers(Field field, boolean isMember) {
        return (!isMember || field.kind().isLinear()) && !hasDeclaredMembers(field.name());
    }

    /** The members of an ignored field are ignored too, unless they have a kind. */
    public Field member(Field parent, String name) {
        String path = parent.name() + "." + name;
        hasher.limits().checkLength(parent.name(), path.length());
        return parent.kind() == FieldKind.IGNORE && !isDeclared(path)
                ? new Field(path, Field.hashOf(path), FieldKind.IGNORE)
                : hasher.field(path);
    }

    /** Adds a member of an object of names to numbers. {@code number} is its value as JSON spells it. */
    public void addNamedNumber(Features x, Field field, String name, String number) {
        boolean category = field.kind() == FieldKind.CATEGORY;
        byte[] text = hasher.normalized(category ? name + ":" + number : name);
        if (category) {
            hasher.addWord(x, field, text, 0, text.length, 1);
        } else {
            hasher.addNamedValue(x, field, text, 0, text.length, Double.parseDouble(number), ValueListener.MEMBER);
        }
    }
}
