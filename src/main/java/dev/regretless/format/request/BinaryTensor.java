package dev.regretless.format.request;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.regretless.input.InvalidInputException;
import dev.regretless.input.UserText;
import java.nio.BufferUnderflowException;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.charset.CharacterCodingException;
import java.util.ArrayList;
import java.util.List;
import tools.jackson.core.io.NumberOutput;

/** A tensor's elements in the protocol's extension {@code binary_tensor_data}: little-endian, with no padding. */
final class BinaryTensor {
    private BinaryTensor() {}

    /** Returns each element as JSON would spell it. */
    static List<Tensors.Value> read(String name, String datatype, ByteBuffer bytes, RequestLimits limits) {
        var values = new ArrayList<Tensors.Value>();
        bytes.order(ByteOrder.LITTLE_ENDIAN);
        try {
            while (bytes.hasRemaining()) {
                limits.checkCandidates(values.size() + 1L);
                values.add(next(name, datatype, bytes));
            }
        } catch (BufferUnderflowException | IndexOutOfBoundsException e) {
            throw new InvalidInputException(name, "its binary data ends within an element of the type " + datatype);
        } catch (CharacterCodingException e) {
            throw new InvalidInputException(name, "an element is not UTF-8 text");
        }
        return values;
    }

    private static Tensors.Value next(String name, String datatype, ByteBuffer bytes) throws CharacterCodingException {
        return switch (datatype) {
            case "BYTES" -> new Tensors.Value(text(bytes), false);
            case "BOOL" -> new Tensors.Value(Boolean.toString(bytes.get() != 0), false);
            case "INT8" -> whole(bytes.get());
            case "INT16" -> whole(bytes.getShort());
            case "INT32" -> whole(bytes.getInt());
            case "INT64" -> whole(bytes.getLong());
            case "UINT8" -> whole(Byte.toUnsignedLong(bytes.get()));
            case "UINT16" -> whole(Short.toUnsignedLong(bytes.getShort()));
            case "UINT32" -> whole(Integer.toUnsignedLong(bytes.getInt()));
            case "UINT64" -> new Tensors.Value(Long.toUnsignedString(bytes.getLong()), true);
            case "FP16" -> real(half(bytes.getShort()));
            case "BF16" -> real(Float.intBitsToFloat(bytes.getShort() << Short.SIZE));
            case "FP32" -> real(bytes.getFloat());
            case "FP64" -> real(bytes.getDouble());
            default ->
                throw new InvalidInputException(
                        name, "the datatype " + UserText.quote(datatype) + " is not one of the protocol's");
        };
    }

    private static String text(ByteBuffer bytes) throws CharacterCodingException {
        int length = bytes.getInt();
        ByteBuffer element = bytes.slice(bytes.position(), length);
        bytes.position(bytes.position() + length);
        return UTF_8.newDecoder().decode(element).toString();
    }

    private static Tensors.Value whole(long number) {
        return new Tensors.Value(Long.toString(number), true);
    }

    /** A float has its shortest spelling, so that 0.1 is the category that was learned, and not 0.10000000149. */
    private static Tensors.Value real(float number) {
        return new Tensors.Value(NumberOutput.toString(number, true), Float.isFinite(number));
    }

    /** NumPy prints a float with the digits of a double. A whole number may be an id, and keeps its own. */
    static Tensors.Value asFloat(Tensors.Value value) {
        double number = value.isNumber() ? Double.parseDouble(value.text()) : 0;
        return number == Math.rint(number) ? value : real((float) number);
    }

    private static Tensors.Value real(double number) {
        return new Tensors.Value(NumberOutput.toString(number, true), Double.isFinite(number));
    }

    /** IEEE 754's binary16: a sign, five bits of exponent and ten of fraction. */
    private static float half(short bits) {
        int exponent = (bits >> 10) & 0x1f;
        int fraction = bits & 0x3ff;
        float size = exponent == 0x1f
                ? (fraction == 0 ? Float.POSITIVE_INFINITY : Float.NaN)
                : Math.scalb((float) (exponent == 0 ? fraction : 0x400 + fraction), Math.max(1, exponent) - 25);
        return bits < 0 ? -size : size;
    }
}
