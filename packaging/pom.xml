<?xml version="1.0" encoding="UTF-8"?>
<project xmlns="http://maven.apache.org/POM/4.0.0" xmlns:xsi="http://www.w3.org/2001/XMLSchema-instance"
         xsi:schemaLocation="http://maven.apache.org/POM/4.0.0 https://maven.apache.org/xsd/maven-4.0.0.xsd">
  <modelVersion>4.0.0</modelVersion>

  <parent>
    <groupId>shaper</groupId>
    <artifactId>shaper-parent</artifactId>
    <version>0.1.0</version>
  </parent>
  <artifactId>shaper-packaging</artifactId>
  <description>Writes the man pages and shell completion from the commands.</description>

  <dependencies>
    <dependency>
      <groupId>shaper</groupId>
      <artifactId>shaper-cli</artifactId>
      <version>${project.version}</version>
    </dependency>
    <dependency>
      <groupId>info.picocli</groupId>
      <artifactId>picocli-codegen</artifactId>
      <version>4.7.7</version>
    </dependency>
  </dependencies>
</project>
