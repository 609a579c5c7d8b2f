package dev.regretless;

import static com.tngtech.archunit.lang.syntax.ArchRuleDefinition.noClasses;
import static com.tngtech.archunit.library.dependencies.SlicesRuleDefinition.slices;
import static org.assertj.core.api.Assertions.assertThat;

import com.tngtech.archunit.core.domain.JavaClass;
import com.tngtech.archunit.core.domain.JavaClasses;
import com.tngtech.archunit.core.domain.JavaMethod;
import com.tngtech.archunit.core.importer.ClassFileImporter;
import dev.regretless.state.FormatLevel;
import java.util.List;
import java.util.Set;
import java.util.function.Predicate;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.springframework.core.io.Resource;
import org.springframework.http.ResponseEntity;
import org.springframework.web.bind.annotation.RequestMapping;

class ArchitectureTest {
    private static final List<String> LAYERS = List.of(
            "input", "threads", "state", "log", "table", "feature", "learn", "predict", "measure", "follow", "client",
            "join", "source", "model", "migrate", "format", "engine", "service", "server", "cli");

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
    void onlyTheLoadingOfStateUsesTheMigrations() {
        assertThat(usersOf(target -> target.getPackageName().equals("dev.regretless.migrate")))
                .containsOnly("Catalog", "StoredState");
    }

    /** The others pass a level on, compare it with the newest, or give it to the gate. */
    @Test
    void onlyTheMigrationsKnowWhatAnOlderLevelMeans() {
        List<String> users = MAIN.stream()
                .filter(type -> !type.getPackageName().equals("dev.regretless.migrate")
                        && !type.isEquivalentTo(FormatLevel.class))
                .filter(type -> type.getFieldAccessesFromSelf().stream()
                        .anyMatch(access -> access.getTargetOwner().isEquivalentTo(FormatLevel.class)
                                && access.getName().matches("V\\d+")))
                .map(JavaClass::getSimpleName)
                .toList();

        // The gate's table, the level of an empty catalog, and the headers of streams that old pods and clients read.
        assertThat(users).containsOnly("EventKinds", "Catalog", "StateWriter", "StoredRows", "Frame");
    }

    private static List<String> usersOf(Predicate<JavaClass> used) {
        return MAIN.stream()
                .filter(used.negate())
                .filter(type ->
                        type.getDirectDependenciesFromSelf().stream().anyMatch(it -> used.test(it.getTargetClass())))
                .map(JavaClass::getSimpleName)
                .toList();
    }

    @Test
    void noPackagesFormACycle() {
        slices().matching("dev.regretless.(**)").should().beFreeOfCycles().check(MAIN);
    }

    @ParameterizedTest
    @CsvSource({
        "org.springframework, server",
        "io.micrometer, server",
        "jakarta.servlet, server",
        "org.apache.catalina, server",
        "org.apache.coyote, server",
        "org.apache.tomcat, server",
        "org.apache.kafka, log.kafka",
        "software.amazon, log.s3",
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

    /** The client's jar has the packages above it, but for what only a service needs. */
    @Test
    void whatScoresInAnAdServerNeedsNoLog() {
        noClasses()
                .that()
                .resideInAnyPackage(packages(LAYERS.subList(LAYERS.indexOf("table"), LAYERS.indexOf("client") + 1)))
                .and()
                .resideOutsideOfPackage("dev.regretless.follow.sidecar")
                .should()
                .dependOnClassesThat()
                .resideInAPackage("dev.regretless.log..")
                .check(MAIN);
    }

    @Test
    void controllersReturnOnlyRecords() {
        Set<String> others = Set.of(
                "void",
                Void.class.getName(),
                List.class.getName(),
                ResponseEntity.class.getName(),
                Resource.class.getName());
        List<JavaMethod> routes = MAIN.stream()
                .flatMap(type -> type.getMethods().stream())
                .filter(method -> method.isMetaAnnotatedWith(RequestMapping.class))
                .toList();
        assertThat(routes)
                .hasSizeGreaterThan(25)
                .allSatisfy(route -> assertThat(route.getReturnType().getAllInvolvedRawTypes())
                        .as(route.getFullName())
                        .allMatch(type -> type.isRecord()
                                || type.getPackageName().equals("dev.regretless.service.view")
                                || others.contains(type.getName())));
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
