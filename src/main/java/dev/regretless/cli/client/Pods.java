package dev.regretless.cli.client;

import java.io.IOException;
import java.net.InetAddress;
import java.net.URI;
import java.net.URISyntaxException;
import java.net.UnknownHostException;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/** The pods of one deployment, named by their URLs or by a host name that resolves to all of them. */
public final class Pods {
    private final List<URI> urls;
    private final boolean everyAddress;
    private final Map<URI, PatientCalls> clients = new HashMap<>();

    /** With {@code everyAddress}, each address of a URL's host is a pod, as with a headless Kubernetes Service. */
    public Pods(List<URI> urls, boolean everyAddress) {
        this.urls = List.copyOf(urls);
        this.everyAddress = everyAddress;
        // This refuses a malformed URL now, and not after a wait.
        urls.forEach(this::client);
    }

    /** Looks the names up anew, since pods come and go during a rollout. */
    List<PatientCalls> current() throws IOException {
        var pods = new ArrayList<PatientCalls>();
        for (URI url : urls) {
            for (URI pod : everyAddress ? resolve(url) : List.of(url)) {
                pods.add(client(pod));
            }
        }
        return pods;
    }

    private PatientCalls client(URI url) {
        return clients.computeIfAbsent(url, PatientCalls::of);
    }

    private static List<URI> resolve(URI url) throws IOException {
        try {
            var resolved = new ArrayList<URI>();
            for (InetAddress address : InetAddress.getAllByName(url.getHost())) {
                resolved.add(new URI(
                        url.getScheme(), null, address.getHostAddress(), url.getPort(), url.getPath(), null, null));
            }
            return resolved;
        } catch (UnknownHostException | URISyntaxException e) {
            throw new IOException("cannot find the addresses of " + url.getHost(), e);
        }
    }
}
