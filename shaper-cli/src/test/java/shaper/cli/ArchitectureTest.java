package shaper.cli;

import static com.tngtech.archunit.base.DescribedPredicate.describe;
import static com.tngtech.archunit.core.domain.JavaAccess.Predicates.target;
import static com.tngtech.archunit.core.domain.JavaClass.Predicates.resideInAnyPackage;
import static com.tngtech.archunit.core.domain.properties.CanBeAnnotated.Predicates.annotatedWith;
import static com.tngtech.archunit.lang.syntax.ArchRuleDefinition.classes;
import static com.tngtech.archunit.lang.syntax.ArchRuleDefinition.noClasses;
import static com.tngtech.archunit.library.Architectures.layeredArchitecture;
import static com.tngtech.archunit.library.dependencies.SlicesRuleDefinition.slices;
import static org.assertj.core.api.Assertions.assertThat;

import com.tngtech.archunit.base.DescribedPredicate;
import com.tngtech.archunit.core.domain.JavaAccess;
import com.tngtech.archunit.core.domain.JavaClass;
import com.tngtech.archunit.core.domain.JavaClasses;
import com.tngtech.archunit.core.importer.ClassFileImporter;
import com.tngtech.archunit.core.importer.ImportOption;
import java.util.Set;
import org.junit.jupiter.api.Test;

/** The shape of all that ships. It lives here because this module sees the other two. */
class ArchitectureTest {
    private static final String CLI = "shaper.cli..";
    private static final String NATIVE = "shaper.linux..";
    private static final String CORE = "shaper.core..";
    private static final JavaClasses SHIPPED = new ClassFileImporter()
            .withImportOption(new ImportOption.DoNotIncludeTests())
            .importPackages("shaper");

    @Test
    void dependenciesRunFromCliToNativeToCore() {
        layeredArchitecture()
                .consideringOnlyDependenciesInLayers()
                .ensureAllClassesAreContainedInArchitecture()
                .layer("cli")
                .definedBy(CLI)
                .layer("native")
                .definedBy(NATIVE)
                .layer("core")
                .definedBy(CORE)
                .whereLayer("native")
                .mayOnlyAccessLayers("core")
                .whereLayer("core")
                .mayNotAccessAnyLayer()
                .check(SHIPPED);
    }

    @Test
    void coreNeedsJavaBaseAlone() {
        Set<String> javaBase = Object.class.getModule().getPackages();
        DescribedPredicate<JavaClass> inJavaBase = describe(
                "are in java.base",
                type -> type.getBaseComponentType().isPrimitive() || javaBase.contains(type.getPackageName()));
        classes()
                .that()
                .resideInAPackage(CORE)
                .should()
                .onlyDependOnClassesThat(inJavaBase.or(resideInAnyPackage(CORE, "org.jspecify.annotations")))
                .check(SHIPPED);
    }

    @Test
    void packagesFormNoCycles() {
        slices().matching("shaper.(**)").should().beFreeOfCycles().check(SHIPPED);
    }

    @Test
    void onlyNativeMakesRestrictedCalls() {
        DescribedPredicate<JavaAccess<?>> restricted = target(annotatedWith("jdk.internal.javac.Restricted"));
        noClasses()
                .that()
                .resideOutsideOfPackage(NATIVE)
                .should()
                .accessTargetWhere(restricted)
                .check(SHIPPED);

        assertThat(noClasses()
                        .should()
                        .accessTargetWhere(restricted)
                        .evaluate(SHIPPED)
                        .hasViolation())
                .as("the rule recognises the restricted calls that there are")
                .isTrue();
    }
}
