<?xml version="1.0" encoding="UTF-8"?>
<!--
  The client's artifact. Its source is in ../src/main/java, where the service's build lints and tests it. The compiler
  takes the package dev.regretless.client and whatever that uses. All of that is then moved, with the libraries, under
  dev.regretless.internal, so the jar has no dependencies and cannot clash with an ad server's own.
-->
<project xmlns="http://maven.apache.org/POM/4.0.0" xmlns:xsi="http://www.w3.org/2001/XMLSchema-instance"
         xsi:schemaLocation="http://maven.apache.org/POM/4.0.0 https://maven.apache.org/xsd/maven-4.0.0.xsd">
  <modelVersion>4.0.0</modelVersion>

  <parent>
    <groupId>dev.regretless</groupId>
    <artifactId>regretless-parent</artifactId>
    <version>1</version>
    <relativePath>../.mvn/parent.xml</relativePath>
  </parent>

  <artifactId>regretless-client</artifactId>
  <version>0.3.0</version>
  <name>Regretless client</name>
  <description>Scores with a Regretless service's models, over HTTP or in process, and reports to it</description>

  <dependencies>
    <dependency>
      <groupId>com.dynatrace.hash4j</groupId>
      <artifactId>hash4j</artifactId>
    </dependency>
    <dependency>
      <groupId>org.ejml</groupId>
      <artifactId>ejml-ddense</artifactId>
    </dependency>
    <dependency>
      <groupId>tools.jackson.jr</groupId>
      <artifactId>jackson-jr-objects</artifactId>
    </dependency>
    <dependency>
      <groupId>org.jspecify</groupId>
      <artifactId>jspecify</artifactId>
      <scope>provided</scope>
    </dependency>
  </dependencies>

  <build>
    <sourceDirectory>../src/main/java</sourceDirectory>
    <resources>
      <resource>
        <directory>..</directory>
        <includes>
          <include>LICENSE</include>
        </includes>
        <targetPath>META-INF/regretless</targetPath>
      </resource>
    </resources>
    <plugins>
      <plugin>
        <artifactId>maven-compiler-plugin</artifactId>
        <configuration>
          <includes>
            <include>dev/regretless/client/*.java</include>
          </includes>
          <proc>none</proc>
        </configuration>
      </plugin>
      <plugin>
        <artifactId>maven-jar-plugin</artifactId>
        <configuration>
          <!-- Otherwise a second build would shade the shaded jar. -->
          <forceCreation>true</forceCreation>
        </configuration>
      </plugin>
      <plugin>
        <artifactId>maven-shade-plugin</artifactId>
        <executions>
          <execution>
            <goals>
              <goal>shade</goal>
            </goals>
            <configuration combine.self="override">
              <minimizeJar>true</minimizeJar>
              <createDependencyReducedPom>false</createDependencyReducedPom>
              <relocations>
                <relocation>
                  <pattern>dev.regretless.</pattern>
                  <shadedPattern>dev.regretless.internal.</shadedPattern>
                  <excludes>
                    <exclude>dev.regretless.client.*</exclude>
                  </excludes>
                </relocation>
                <relocation>
                  <pattern>com.dynatrace.</pattern>
                  <shadedPattern>dev.regretless.internal.shaded.</shadedPattern>
                </relocation>
                <relocation>
                  <pattern>org.ejml.</pattern>
                  <shadedPattern>dev.regretless.internal.shaded.ejml.</shadedPattern>
                </relocation>
                <relocation>
                  <pattern>pabeles.</pattern>
                  <shadedPattern>dev.regretless.internal.shaded.pabeles.</shadedPattern>
                </relocation>
                <relocation>
                  <pattern>tools.jackson.</pattern>
                  <shadedPattern>dev.regretless.internal.shaded.jackson.</shadedPattern>
                </relocation>
              </relocations>
              <filters>
                <filter>
                  <artifact>*:*</artifact>
                  <excludes>
                    <exclude>module-info.class</exclude>
                    <exclude>META-INF/versions/**</exclude>
                    <exclude>META-INF/services/**</exclude>
                    <exclude>META-INF/maven/**</exclude>
                  </excludes>
                </filter>
              </filters>
              <transformers>
                <transformer implementation="org.apache.maven.plugins.shade.resource.ManifestResourceTransformer"/>
                <transformer implementation="org.apache.maven.plugins.shade.resource.AppendingTransformer">
                  <resource>META-INF/NOTICE</resource>
                </transformer>
                <transformer implementation="org.apache.maven.plugins.shade.resource.AppendingTransformer">
                  <resource>META-INF/LICENSE</resource>
                </transformer>
              </transformers>
            </configuration>
          </execution>
        </executions>
      </plugin>
      <!-- The pom that is installed has neither the parent nor the libraries, which are inside the jar. -->
      <plugin>
        <groupId>org.codehaus.mojo</groupId>
        <artifactId>flatten-maven-plugin</artifactId>
        <version>1.7.3</version>
        <configuration>
          <outputDirectory>${project.build.directory}</outputDirectory>
          <pomElements>
            <name>keep</name>
            <description>keep</description>
            <dependencies>remove</dependencies>
          </pomElements>
        </configuration>
        <executions>
          <execution>
            <phase>process-resources</phase>
            <goals>
              <goal>flatten</goal>
            </goals>
          </execution>
        </executions>
      </plugin>
      <plugin>
        <artifactId>maven-source-plugin</artifactId>
        <configuration>
          <includes>
            <include>%regex[dev/regretless/(input|threads|state|table|feature|learn|predict|measure/field|follow|client)/(?!sidecar).*]</include>
          </includes>
        </configuration>
        <executions>
          <execution>
            <goals>
              <goal>jar-no-fork</goal>
            </goals>
          </execution>
        </executions>
      </plugin>
      <plugin>
        <artifactId>maven-javadoc-plugin</artifactId>
        <configuration>
          <subpackages>dev.regretless.client</subpackages>
          <failOnWarnings>true</failOnWarnings>
          <quiet>true</quiet>
        </configuration>
        <executions>
          <execution>
            <goals>
              <goal>jar</goal>
            </goals>
          </execution>
        </executions>
      </plugin>
    </plugins>
  </build>
</project>
