package dev.regretless.log.s3;

import static java.util.Objects.requireNonNullElse;

import dev.regretless.log.SnapshotStore;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.nio.channels.Channels;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.function.Supplier;
import java.util.stream.Collectors;
import software.amazon.awssdk.auth.credentials.AwsBasicCredentials;
import software.amazon.awssdk.auth.credentials.StaticCredentialsProvider;
import software.amazon.awssdk.core.checksums.RequestChecksumCalculation;
import software.amazon.awssdk.core.checksums.ResponseChecksumValidation;
import software.amazon.awssdk.core.exception.SdkException;
import software.amazon.awssdk.core.sync.RequestBody;
import software.amazon.awssdk.http.urlconnection.UrlConnectionHttpClient;
import software.amazon.awssdk.regions.Region;
import software.amazon.awssdk.services.s3.S3Client;
import software.amazon.awssdk.services.s3.S3ClientBuilder;
import software.amazon.awssdk.services.s3.model.CommonPrefix;
import software.amazon.awssdk.services.s3.model.CompletedPart;
import software.amazon.awssdk.services.s3.model.ListObjectsV2Response;
import software.amazon.awssdk.services.s3.model.NoSuchKeyException;
import software.amazon.awssdk.services.s3.model.S3Object;
import software.amazon.awssdk.utils.Md5Utils;

/**
 * Stores snapshots as objects named {@code prefix/stream/name}. Objects appear atomically. Two pods that write the same
 * name write the same state, so no conditional put is needed.
 */
public final class S3Store implements SnapshotStore {
    private static final Duration CONNECT_TIMEOUT = Duration.ofSeconds(2);
    private static final Duration READ_TIMEOUT = Duration.ofSeconds(20);
    private static final int MAX_PARTS = 10_000;

    private final S3Client s3;
    private final String bucket;
    private final String root;
    private final long partBytes;
    private final Path staging;

    /** Snapshots are written to the local directory {@code staging} before they are uploaded. */
    public S3Store(S3Settings settings, Path staging) {
        this.s3 = client(settings);
        this.bucket = settings.bucket();
        this.root = settings.prefix().isEmpty() || settings.prefix().endsWith("/")
                ? settings.prefix()
                : settings.prefix() + "/";
        this.partBytes = settings.partBytes();
        this.staging = staging;
    }

    static S3Client client(S3Settings settings) {
        // Snapshots carry checksums of their own, and many compatible stores refuse the SDK's.
        S3ClientBuilder builder = S3Client.builder()
                .region(Region.of(settings.region()))
                .requestChecksumCalculation(RequestChecksumCalculation.WHEN_REQUIRED)
                .responseChecksumValidation(ResponseChecksumValidation.WHEN_REQUIRED)
                .httpClientBuilder(UrlConnectionHttpClient.builder()
                        .connectionTimeout(CONNECT_TIMEOUT)
                        .socketTimeout(READ_TIMEOUT));
        if (settings.endpoint() != null) {
            builder.endpointOverride(settings.endpoint()).forcePathStyle(true);
        }
        if (settings.accessKey() != null) {
            builder.credentialsProvider(StaticCredentialsProvider.create(
                    AwsBasicCredentials.create(settings.accessKey(), settings.secretKey())));
        }
        return builder.build();
    }

    @Override
    public Path stage() throws IOException {
        return Files.createTempFile(Files.createDirectories(staging), "snapshot", ".tmp");
    }

    @Override
    public void commit(String stream, String name, Path staged) throws IOException {
        String key = key(stream, name);
        long size = Files.size(staged);
        call(() -> size <= partBytes
                ? s3.putObject(put -> put.bucket(bucket).key(key).contentMD5(md5(RequestBody.fromFile(staged))), staged)
                : putInParts(key, staged, size));
    }

    private Object putInParts(String key, Path file, long size) {
        String upload =
                s3.createMultipartUpload(begin -> begin.bucket(bucket).key(key)).uploadId();
        try {
            long step = Math.max(partBytes, size / MAX_PARTS + 1);
            var parts = new ArrayList<CompletedPart>();
            for (long from = 0; from < size; from += step) {
                int number = parts.size() + 1;
                RequestBody body = part(file, from, Math.min(step, size - from));
                String tag = s3.uploadPart(
                                part -> part.bucket(bucket)
                                        .key(key)
                                        .uploadId(upload)
                                        .partNumber(number)
                                        .contentMD5(md5(body)),
                                body)
                        .eTag();
                parts.add(CompletedPart.builder().partNumber(number).eTag(tag).build());
            }
            return s3.completeMultipartUpload(
                    end -> end.bucket(bucket).key(key).uploadId(upload).multipartUpload(all -> all.parts(parts)));
        } catch (SdkException e) {
            s3.abortMultipartUpload(abort -> abort.bucket(bucket).key(key).uploadId(upload));
            throw e;
        }
    }

    /** A bucket with Object Lock refuses an upload with no checksum, and this is the one that every store takes. */
    private static String md5(RequestBody body) {
        try {
            return Md5Utils.md5AsBase64(body.contentStreamProvider().newStream());
        } catch (IOException e) {
            throw SdkException.create("the staged snapshot cannot be read", e);
        }
    }

    /** Returns the body of one part, which the SDK reads again from the file for each retry. */
    private static RequestBody part(Path file, long from, long length) {
        return RequestBody.fromContentProvider(
                () -> {
                    try (FileChannel channel = FileChannel.open(file)) {
                        InputStream in = Channels.newInputStream(channel.position(from));
                        return new ByteArrayInputStream(in.readNBytes(Math.toIntExact(length)));
                    } catch (IOException e) {
                        throw new UncheckedIOException(e);
                    }
                },
                length,
                "application/octet-stream");
    }

    @Override
    public List<String> list(String stream) throws IOException {
        String folder = key(stream, "");
        return pages(folder).stream()
                .flatMap(page -> page.contents().stream())
                .map(S3Object::key)
                .map(key -> key.substring(folder.length()))
                .filter(name -> !name.isEmpty())
                .toList();
    }

    @Override
    public Set<String> streams() throws IOException {
        return pages(root).stream()
                .flatMap(page -> page.commonPrefixes().stream())
                .map(CommonPrefix::prefix)
                .map(folder -> folder.substring(root.length(), folder.length() - 1))
                .collect(Collectors.toSet());
    }

    private List<ListObjectsV2Response> pages(String folder) throws IOException {
        return call(() -> s3
                .listObjectsV2Paginator(
                        list -> list.bucket(bucket).prefix(folder).delimiter("/"))
                .stream()
                .toList());
    }

    @Override
    public InputStream open(String stream, String name) throws IOException {
        var object = call(() -> s3.getObject(get -> get.bucket(bucket).key(key(stream, name))));
        return new WholeObject(object, requireNonNullElse(object.response().contentLength(), 0L));
    }

    @Override
    public void delete(String stream, String name) throws IOException {
        try {
            call(() -> s3.deleteObject(delete -> delete.bucket(bucket).key(key(stream, name))));
        } catch (NoSuchFileException e) {
            // Amazon answers 204 for an object that is not there, and Google 404.
        }
    }

    @Override
    public void deleteStream(String stream) throws IOException {
        for (String name : list(stream)) {
            delete(stream, name);
        }
        // Stores that are built on a file system keep the empty folder.
        delete(stream, "");
    }

    @Override
    public String describe(String stream, String name) {
        return "s3://" + bucket + "/" + key(stream, name);
    }

    @Override
    public void close() {
        s3.close();
    }

    private String key(String stream, String name) {
        return root + stream + "/" + name;
    }

    private static <T> T call(Supplier<T> work) throws IOException {
        try {
            return work.get();
        } catch (NoSuchKeyException e) {
            throw new NoSuchFileException(e.getMessage());
        } catch (SdkException | UncheckedIOException e) {
            throw new IOException("S3: " + e.getMessage(), e);
        }
    }
}
