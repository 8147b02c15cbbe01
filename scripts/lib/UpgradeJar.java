import java.lang.classfile.ClassFile;
import java.lang.classfile.ClassFileVersion;
import java.lang.classfile.ClassHierarchyResolver;
import java.lang.classfile.ClassTransform;
import java.lang.classfile.CodeTransform;

/**
 * Gives the classes in a jar the stack maps and the version of Java 8, and leaves their code as it is. The JVM's start-up
 * cache takes no class of Java 5, as picocli's are, so every command would load and verify them from the jar.
 */
void main(String[] args) throws IOException {
    Path jar = Path.of(args[0]);
    try (URLClassLoader classes = new URLClassLoader(new URL[] {jar.toUri().toURL()});
            FileSystem entries = FileSystems.newFileSystem(jar);
            Stream<Path> files = Files.walk(entries.getPath("/"))) {
        ClassFile format = ClassFile.of(
                ClassFile.ClassHierarchyResolverOption.of(ClassHierarchyResolver.ofClassLoading(classes)));
        ClassTransform upgrade = ClassTransform.transformingMethodBodies(CodeTransform.ACCEPT_ALL)
                .andThen((builder, element) -> builder.with(
                        element instanceof ClassFileVersion old && old.majorVersion() < ClassFile.JAVA_8_VERSION
                                ? ClassFileVersion.of(ClassFile.JAVA_8_VERSION, 0)
                                : element));
        for (Path file : files.filter(path -> path.toString().endsWith(".class")).toList()) {
            Files.write(file, format.transformClass(format.parse(file), upgrade));
        }
    }
}
