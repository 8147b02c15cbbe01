<?xml version="1.0" encoding="UTF-8"?>
<project xmlns="http://maven.apache.org/POM/4.0.0" xmlns:xsi="http://www.w3.org/2001/XMLSchema-instance"
         xsi:schemaLocation="http://maven.apache.org/POM/4.0.0 https://maven.apache.org/xsd/maven-4.0.0.xsd">
  <modelVersion>4.0.0</modelVersion>

  <parent>
    <groupId>shaper</groupId>
    <artifactId>shaper-parent</artifactId>
    <version>0.1.0</version>
  </parent>
  <artifactId>shaper-core</artifactId>
  <description>Rules, packet views, buckets, the scheduler and the engine. Needs java.base alone.</description>

  <dependencies>
    <dependency>
      <groupId>com.code-intelligence</groupId>
      <artifactId>jazzer-junit</artifactId>
    </dependency>
  </dependencies>
</project>
