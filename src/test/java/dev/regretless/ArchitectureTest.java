package dev.regretless;

import static com.tngtech.archunit.lang.syntax.ArchRuleDefinition.noClasses;
import static com.tngtech.archunit.library.dependencies.SlicesRuleDefinition.slices;
import static org.assertj.core.api.Assertions.assertThat;

import com.tngtech.archunit.core.domain.JavaClasses;
import com.tngtech.archunit.core.importer.ClassFileImporter;
import java.util.List;
import java.util.Set;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class ArchitectureTest {
    private static final List<String> LAYERS = List.of(
            "error",
            "state",
            "settings",
            "table",
            "feature",
            "learn",
            "predict",
            "measure",
            "join",
            "model",
            "store",
            "format",
            "replica",
            "engine",
            "service",
            "server",
            "cli");
    private static final JavaClasses MAIN = new ClassFileImporter().importPath("target/classes");

    private static String[] packages(List<String> layers) {
        return layers.stream().map(layer -> "dev.regretless." + layer + "..").toArray(String[]::new);
    }

    @Test
    void aPackageUsesOnlyThoseBeforeIt() {
        assertThat(MAIN).allMatch(type -> LAYERS.contains(type.getPackageName().split("\\.")[2]));
        for (int i = 1; i < LAYERS.size(); i++) {
            noClasses()
                    .that()
                    .resideInAnyPackage(packages(LAYERS.subList(0, i)))
                    .should()
                    .dependOnClassesThat()
                    .resideInAnyPackage(packages(LAYERS.subList(i, LAYERS.size())))
                    .check(MAIN);
        }
    }

    @Test
    void noPackagesFormACycle() {
        slices().matching("dev.regretless.(**)").should().beFreeOfCycles().check(MAIN);
    }

    @ParameterizedTest
    @CsvSource({
        "org.springframework, server",
        "io.micrometer, server",
        "org.apache.kafka, store.kafka",
        "software.amazon, store.s3",
        "picocli, cli"
    })
    void aLibraryStaysInItsPackage(String library, String home) {
        noClasses()
                .that()
                .resideOutsideOfPackage("dev.regretless." + home + "..")
                .should()
                .dependOnClassesThat()
                .resideInAPackage(library + "..")
                .check(MAIN);
    }

    @Test
    void stateCodeUsesNoClockAndNoArithmeticThatDiffersBetweenProcessors() {
        Set<String> forbidden = Set.of(
                "Math.exp",
                "Math.log",
                "Math.log1p",
                "Math.pow",
                "Math.tanh",
                "Math.random",
                "System.nanoTime",
                "System.currentTimeMillis",
                "Instant.now");
        List<String> calls = MAIN.stream()
                .filter(type -> type.getPackageName().matches(".*\\.(table|feature|learn|predict|join|model)(\\..*)?"))
                .flatMap(type -> type.getMethodCallsFromSelf().stream())
                .map(call -> call.getTargetOwner().getSimpleName() + "." + call.getName())
                .toList();
        assertThat(calls).contains("StrictMath.exp").doesNotContainAnyElementsOf(forbidden);
    }
}
