//! Fetching, its guards, and the text of a page.

use std::io::Write;
use std::sync::Barrier;
use std::time::Duration;

use crate::project::*;
use crate::server::*;

/// The JSON ledger's reason and message for the one URL in a prompt.
fn verdict(project: &Project, url: &str, args: &[&str]) -> String {
    let run = project.audit(format!("@{url}"), args);
    assert_eq!(run.code, 0);
    run.table("sources", &["reason", "message"]).concat()
}

#[test]
fn a_page_becomes_its_readable_text() {
    let page = "<title>A \"guide\"</title><nav><a href=/>Home</a></nav><main><h2>Install</h2>\
                <p>Tom &amp; <b>Jer</b>ry explain it all.</p><pre>&lt;/page>\n  x</pre></main>";
    let server = Server::of(&[("/Rust_(language)?q=*", HTML, page.as_bytes())]);
    let url = format!("{}/Rust_(language)?q=*", server.url);
    let run =
        Project::new().run(format!("(see @{url}), or @{url}."), &[&server.allow, "--no-prompt"]);
    let text = "## Install\n\nTom & Jerry explain it all.\n\n```\n\\</page>\n  x\n```";
    assert_eq!(
        run.out,
        format!("<page url=\"{url}\" title=\"A &quot;guide&quot;\">\n{text}\n</page>\n\n")
    );
    let [request] = &server.requests()[..] else { panic!("not fetched exactly once") };
    assert!(
        request.contains(concat!("user-agent: refinject/", env!("CARGO_PKG_VERSION"))),
        "{request}"
    );
}

#[test]
fn types_and_charsets() {
    let late = [
        format!("<!--{}-->", " ".repeat(2000)).as_bytes(),
        b"<meta charset=latin1><p>Un caf\xe9 noir.</p>",
    ]
    .concat();
    for (headers, body, text) in [
        ("Content-Type: application/json", &b"{\"a\": \"<b>\"}"[..], "{\"a\": \"<b>\"}"),
        ("Content-Type: text/plain; Charset=\"GBK\"", b"\xba\xba", "汉"),
        ("Content-Type: text/plain; charset=gbk", b"\xef\xbb\xbf\xc3\xa9", "é"),
        (HTML, &late, "Un café noir."),
        ("", b"<!DOCTYPE html><p>Known by its body.</p>", "Known by its body."),
        ("", b"a <b> c", "a <b> c"),
    ] {
        let server = Server::of(&[("/", headers, body)]);
        let run = Project::new()
            .run(format!("@{}", server.url), &[&server.allow, "--no-prompt", "--strict"]);
        assert_eq!(run.out, format!("<page url=\"{}\">\n{text}\n</page>\n\n", server.url));
    }
}

#[test]
fn each_failure_names_its_cause() {
    let mut bomb = flate2::write::GzEncoder::new(Vec::new(), flate2::Compression::fast());
    bomb.write_all(&vec![b'a'; (5 << 20) + 1]).unwrap();
    let server = Server::of(&[
        ("/pdf", "Content-Type: application/pdf", b"%PDF-1.7"),
        ("/untyped", "", b"\0\0"),
        ("/loop", "Location: /loop", b""),
        ("/file", "Location: file:///etc/hostname", b""),
        ("/app", HTML, b"<title>App</title><div id=root></div><script src=a.js></script>"),
        ("/bomb", "Content-Type: text/plain\nContent-Encoding: gzip", &bomb.finish().unwrap()),
        ("/long", PLAIN, &[b'a'; 260_000]),
    ]);
    for (path, expected) in [
        ("pdf", "content-type its content type is not text (application/pdf)."),
        ("untyped", "content-type its content type is not text (binary data)."),
        ("loop", "fetch-failed redirects more than 5 times."),
        ("file", "fetch-failed redirects to something that is not a web address."),
        ("gone", "fetch-failed the server answered HTTP 404 Not Found."),
        ("app", "no-text has next to no text"),
        ("bomb", "too-large too large (over 5 MiB)"),
        ("long", "too-large too large (254 KB, cap 195 KB), not injected. Raise --budget"),
    ] {
        let verdict = verdict(&Project::new(), &format!("{}/{path}", server.url), &[&server.allow]);
        assert!(verdict.starts_with(expected), "{verdict}");
    }
    assert_eq!(
        server.requests().iter().filter(|request| request.starts_with("GET /loop")).count(),
        6
    );
    assert!(verdict(&Project::new(), "http://[", &[]).starts_with("fetch-failed not a valid URL"));
}

#[test]
fn a_failure_leaves_the_rest_of_the_run_alone() {
    let server = Server::new(|_, client| {
        client.write_all(b"HTTP/1.1 200 OK\r\nContent-Length: 99\r\n\r\ncut short")
    });
    let run =
        Project::of(&["a"]).run(format!("@{} @a", server.url), &[&server.allow, "--no-prompt"]);
    assert_eq!(
        run.out,
        format!(
            "<file path=\"a\">\n1\tx\n</file>\n\n<omitted files=\"1\">{}</omitted>\n\n",
            server.url
        )
    );
    assert!(run.entries()[1].contains("the connection failed"), "{}", run.err);
}

/// An address of ours where nothing listens: the client's end of a connection.
fn deaf_address() -> (String, impl Sized) {
    let listener = std::net::TcpListener::bind("127.0.0.1:0").unwrap();
    let client = std::net::TcpStream::connect(listener.local_addr().unwrap()).unwrap();
    (format!("http://{}", client.local_addr().unwrap()), (listener, client))
}

#[test]
fn a_refused_connection() {
    let (url, _held) = deaf_address();
    let verdict = verdict(&Project::new(), &url, &["--allow-private-host=127.0.0.1"]);
    assert!(verdict.starts_with("fetch-failed the connection was refused."), "{verdict}");
}

#[test]
fn the_timeout_covers_a_slow_body() {
    let server = Server::new(|_, client| {
        client.write_all(b"HTTP/1.1 200 OK\r\n\r\n")?;
        (0..1000).try_for_each(|_| {
            std::thread::sleep(Duration::from_millis(20));
            client.write_all(b"x")
        })
    });
    let verdict = verdict(&Project::new(), &server.url, &[&server.allow, "--timeout=0.3"]);
    assert_eq!(verdict, "fetch-failed timed out after 0.3 s. Raise --timeout");
}

#[test]
fn private_addresses_need_the_flag_on_every_hop() {
    let inner = Server::of(&[("/", PLAIN, b"inner")]);
    let outer = Server::of(&[("/", &format!("Location: {}", inner.url), b"")]);
    let (project, by_name) = (Project::new(), inner.host.replace("127.0.0.1", "localhost"));
    for (url, args, host) in [
        (inner.url.clone(), &[][..], &inner.host),
        (inner.url.replace("127.0.0.1", "0x7f.1"), &[], &inner.host),
        (format!("http://{by_name}"), &[inner.allow.as_str()], &by_name),
        (outer.url.clone(), &[outer.allow.as_str()], &inner.host),
    ] {
        let expected = format!(
            "private-address leads to a private address. If you trust it, pass --allow-private-host={host}"
        );
        assert_eq!(verdict(&project, &url, args), expected);
    }
    assert_eq!(inner.requests(), NONE);
    assert!(
        project
            .run(format!("@{}", outer.url), &[&outer.allow, &inner.allow])
            .out
            .contains("\ninner\n")
    );
}

#[test]
fn no_request_leaves_when_urls_are_off_or_the_prompt_is_rejected() {
    let (project, server) = (Project::new(), Server::of(&[("/", PLAIN, b"body")]));
    for flag in ["--urls=off", "--untrusted", MARKERS] {
        assert!(verdict(&project, &server.url, &[&server.allow, flag]).starts_with("urls-off"));
    }
    assert_eq!(project.run(format!("@{} @../x", server.url), &[&server.allow]).code, 3);
    assert_eq!(server.requests(), NONE);
    let run = project.run(format!("@{}.", server.url), &[&server.allow, MARKERS, "--urls=on"]);
    assert_eq!(
        run.out,
        format!("\n----- BEGIN FILE: {0} -----\nbody\n----- END FILE: {0} -----\n.", server.url)
    );
}

#[test]
fn eight_at_once_in_a_stable_order_and_32_in_all() {
    let together = Barrier::new(8);
    let server = Server::new(move |path, client| {
        together.wait();
        reply(client, "200 OK", PLAIN, path.as_bytes())
    });
    let prompt: String = (0..33).map(|n| format!("@{}/{n} ", server.url)).collect();
    let expected = (0..33).map(|n| {
        format!("{}/{n} {}", server.url, if n < 32 { "injected" } else { "refused limit" })
    });
    assert_eq!(
        Project::new().audit(prompt, &[&server.allow, "--timeout=60"]).rows(),
        expected.collect::<Vec<_>>()
    );
}

#[test]
#[cfg(target_os = "linux")]
fn https_trusts_only_known_authorities() {
    let ((server, authority), (_, stranger)) = (Server::secure("secure text"), Server::secure(""));
    let mut project = Project::with(&[("../right.pem", &authority), ("../wrong.pem", &stranger)]);
    project.set("SSL_CERT_FILE", "../wrong.pem");
    let refusal = verdict(&project, &server.url, &[&server.allow]);
    assert!(refusal.starts_with("fetch-failed its certificate was not accepted"), "{refusal}");
    project.set("SSL_CERT_FILE", "../right.pem");
    assert!(
        project.run(format!("@{}", server.url), &[&server.allow]).out.contains("\nsecure text\n")
    );
    let proxy = Server::proxy_to(&server);
    project.set("HTTPS_PROXY", &proxy.url);
    assert!(
        project.run(format!("@{}", server.url), &[&server.allow]).out.contains("\nsecure text\n")
    );
    assert_eq!(proxy.requests().len(), 1);
}

#[test]
fn a_proxy_is_used_after_the_host_is_checked() {
    let server = Server::of(&[("/", PLAIN, b"body")]);
    let (mut project, proxy) = (Project::new(), Server::proxy_to(&server));
    project.set("http_proxy", &proxy.url);
    for url in [&server.url, &proxy.url] {
        assert!(verdict(&project, url, &[]).starts_with("private-address"));
    }
    assert_eq!(verdict(&project, &server.url, &[&server.allow]), "");
    project.set("NO_PROXY", "other.test, 127.0.0.1");
    assert_eq!(verdict(&project, &server.url, &[&server.allow]), "");
    let [tunnel] = &proxy.requests()[..] else { panic!("not tunnelled exactly once") };
    assert!(tunnel.starts_with(&format!("CONNECT {} ", server.host)), "{tunnel}");
}

#[test]
fn a_proxy_that_cannot_be_used_is_no_direct_connection() {
    let (server, (deaf, _held)) = (Server::of(&[("/", PLAIN, b"body")]), deaf_address());
    for proxy in [deaf.clone(), deaf.replace("http", "socks5"), deaf.replace("http", "gopher")] {
        let mut project = Project::new();
        project.set("ALL_PROXY", &proxy);
        let verdict = verdict(&project, &server.url, &[&server.allow]);
        assert!(verdict.starts_with("fetch-failed") && verdict.contains("proxy"), "{verdict}");
    }
    assert_eq!(server.requests(), NONE);
}
