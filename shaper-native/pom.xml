<?xml version="1.0" encoding="UTF-8"?>
<project xmlns="http://maven.apache.org/POM/4.0.0" xmlns:xsi="http://www.w3.org/2001/XMLSchema-instance"
         xsi:schemaLocation="http://maven.apache.org/POM/4.0.0 https://maven.apache.org/xsd/maven-4.0.0.xsd">
  <modelVersion>4.0.0</modelVersion>

  <parent>
    <groupId>shaper</groupId>
    <artifactId>shaper-parent</artifactId>
    <version>0.1.0</version>
  </parent>
  <artifactId>shaper-native</artifactId>
  <description>Panama bindings: libc, TAP, libbpf and link events.</description>

  <dependencies>
    <dependency>
      <groupId>shaper</groupId>
      <artifactId>shaper-core</artifactId>
      <version>${project.version}</version>
    </dependency>
  </dependencies>

  <properties>
    <native.directory>${project.basedir}/../native</native.directory>
    <bpf.directory>${project.build.outputDirectory}/shaper/linux/bpf</bpf.directory>
  </properties>

  <build>
    <plugins>
      <plugin>
        <groupId>org.codehaus.mojo</groupId>
        <artifactId>exec-maven-plugin</artifactId>
        <version>3.6.4</version>
        <executions>
          <!-- One object serves x86-64 and arm64: both are little-endian, and the programs read no kernel struct. -->
          <execution>
            <id>compile-bpf</id>
            <phase>compile</phase>
            <goals>
              <goal>exec</goal>
            </goals>
            <configuration>
              <executable>clang</executable>
              <workingDirectory>${native.directory}</workingDirectory>
              <arguments>
                <argument>--target=bpfel</argument>
                <argument>-mcpu=v2</argument>
                <argument>-O2</argument>
                <argument>-g</argument>
                <argument>-fdebug-compilation-dir=.</argument>
                <argument>-Wall</argument>
                <argument>-Wextra</argument>
                <argument>-Werror</argument>
                <argument>-idirafter/usr/include/x86_64-linux-gnu</argument>
                <argument>-idirafter/usr/include/aarch64-linux-gnu</argument>
                <argument>-c</argument>
                <argument>divert.bpf.c</argument>
                <argument>-o</argument>
                <argument>${bpf.directory}/divert.bpf.o</argument>
              </arguments>
            </configuration>
          </execution>
        </executions>
      </plugin>
    </plugins>
  </build>
</project>
