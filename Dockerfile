FROM eclipse-temurin:25-jdk AS build
WORKDIR /build
COPY mvnw pom.xml ./
COPY .mvn .mvn
COPY src/main src/main
RUN --mount=type=cache,target=/root/.m2 ./mvnw -B -q -Dmaven.test.skip package
RUN java -Djarmode=tools -jar target/regretless.jar extract --layers --destination layers

FROM eclipse-temurin:25-jre
RUN install -d -o 10001 -g 10001 /data
WORKDIR /app
COPY --from=build /build/layers/dependencies/ ./
COPY --from=build /build/layers/application/ ./
USER 10001:10001
# The service refuses to start on this address until it has keys, or regretless.auth.required=false.
ENV SERVER_ADDRESS=0.0.0.0
ENV REGRETLESS_DATADIR=/data
VOLUME /data
EXPOSE 8080
# On a small container the JVM would choose a collector whose pauses grow with the heap.
ENTRYPOINT ["java", "-XX:MaxRAMPercentage=75", "-XX:+UseG1GC", "-jar", "regretless.jar"]
CMD ["serve"]
