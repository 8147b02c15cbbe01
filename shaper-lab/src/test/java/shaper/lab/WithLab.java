package shaper.lab;

import java.lang.annotation.ElementType;
import java.lang.annotation.Retention;
import java.lang.annotation.RetentionPolicy;
import java.lang.annotation.Target;
import org.junit.jupiter.api.extension.ConditionEvaluationResult;
import org.junit.jupiter.api.extension.ExecutionCondition;
import org.junit.jupiter.api.extension.ExtendWith;
import org.junit.jupiter.api.extension.ExtensionContext;
import org.junit.jupiter.api.extension.ParameterContext;
import org.junit.jupiter.api.extension.ParameterResolver;

/**
 * Gives a test class's methods a {@link Lab} parameter. A test shares its lab with its {@code @BeforeEach} methods, and
 * the lab is closed after it; one taken by {@code @BeforeAll} serves the whole class. Without root the class is
 * skipped, which in CI is a failure.
 */
@Target(ElementType.TYPE)
@Retention(RetentionPolicy.RUNTIME)
@ExtendWith(WithLab.Extension.class)
public @interface WithLab {
    final class Extension implements ExecutionCondition, ParameterResolver {
        @Override
        public ConditionEvaluationResult evaluateExecutionCondition(ExtensionContext context) {
            if (Lab.isRoot()) {
                return ConditionEvaluationResult.enabled("running as root");
            }
            String reason = context.getDisplayName() + " makes network namespaces, which takes root";
            if ("true".equals(System.getenv("CI"))) {
                throw new IllegalStateException(reason + ", and in CI nothing may be skipped");
            }
            System.err.println("Skipped: " + reason);
            return ConditionEvaluationResult.disabled(reason);
        }

        @Override
        public boolean supportsParameter(ParameterContext parameter, ExtensionContext context) {
            return parameter.getParameter().getType() == Lab.class;
        }

        @Override
        public Lab resolveParameter(ParameterContext parameter, ExtensionContext context) {
            return context.getStore(ExtensionContext.Namespace.GLOBAL)
                    .getOrComputeIfAbsent(Lab.class, _ -> new Lab(), Lab.class);
        }
    }
}
