//! Fetching, its guards, and the text of a page.

use std::io::Read;
use std::sync::Barrier;
use std::time::Duration;

use flate2::Compression;
use flate2::read::{DeflateEncoder, GzEncoder, ZlibEncoder};

use crate::project::*;
use crate::server::*;

/// The JSON ledger's reason and message for the one URL in a prompt.
fn verdict(project: &Project, url: &str, args: &[&str]) -> String {
    let run = project.audit(format!("@{url}"), args);
    assert_eq!(run.code, 0);
    run.table("sources", &["reason", "message"]).concat()
}

fn all_of(mut reader: impl Read) -> Vec<u8> {
    let mut bytes = Vec::new();
    reader.read_to_end(&mut bytes).unwrap();
    bytes
}

fn gzip(bytes: &[u8]) -> Vec<u8> {
    all_of(GzEncoder::new(bytes, Compression::fast()))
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
    let bomb = gzip(&vec![b'a'; (5 << 20) + 1]);
    let server = Server::of(&[
        ("/png", "Content-Type: image/png", b"PNG"),
        ("/bytes", "Content-Type: application/octet-stream", b"ELF"),
        ("/untyped", "", b"\0\0"),
        ("/loop", "Location: /loop", b""),
        ("/file", "Location: file:///etc/hostname", b""),
        ("/app", HTML, b"<title>App</title><div id=root></div><script src=a.js></script>"),
        ("/bomb", "Content-Type: text/plain\nContent-Encoding: gzip", &bomb),
        ("/long", PLAIN, &[b'a'; 260_000]),
    ]);
    for (path, expected) in [
        ("png", "content-type its content type is not text (image/png)."),
        ("bytes", "content-type its content type is not text (application/octet-stream)."),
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
fn a_coding_is_undone_or_refused() {
    let text = &b"the text"[..];
    let zlib = all_of(ZlibEncoder::new(text, Compression::fast()));
    let bare = all_of(DeflateEncoder::new(text, Compression::fast()));
    for (coding, body, refusal) in [
        ("GZIP", gzip(text), None),
        ("x-gzip", gzip(text), None),
        ("Deflate", zlib.clone(), None),
        ("deflate", bare.clone(), None),
        ("deflate, identity\nContent-Encoding: gzip", gzip(&zlib), None),
        ("UTF-8", text.into(), None),
        ("br", text.into(), Some("is compressed in a way that cannot be read here (br).")),
        ("gzip", text.repeat(2), Some("could not be decompressed")),
        ("gzip", gzip(text)[..15].into(), Some("the connection failed")),
        ("deflate", zlib[..6].into(), Some("the connection failed")),
        ("deflate", bare[..4].into(), Some("the connection failed")),
    ] {
        let server = Server::of(&[("/", &format!("{PLAIN}\nContent-Encoding: {coding}"), &body)]);
        let run = Project::new().run(format!("@{}", server.url), &[&server.allow, "--no-prompt"]);
        match refusal {
            Some(refusal) => {
                assert!(run.out.is_empty() && run.err.contains(refusal), "{}", run.err)
            }
            None => assert!(run.out.contains("\nthe text\n"), "{coding}: {}", run.err),
        }
    }
}

#[test]
fn a_part_of_a_body_is_refused() {
    let server = Server::new(|path, client| {
        let headers = format!("{PLAIN}\nContent-Range: bytes 0-3{path}");
        reply(client, "206 Partial Content", &headers, b"part")
    });
    let of_size =
        |size| verdict(&Project::new(), &format!("{}/{size}", server.url), &[&server.allow]);
    assert!(of_size(9999).starts_with("fetch-failed the server sent only a part of it"));
    assert_eq!(of_size(4), "");
}

#[test]
fn a_password_goes_to_its_own_server_and_is_never_shown() {
    let other = Server::of(&[("/", PLAIN, b"body")]);
    let own = Server::of(&[
        ("/", "Location: /next", b""),
        ("/next", &format!("Location: {}", other.url), b""),
    ]);
    let prompt = format!("@http://us%40er:p%40zq9x@{0}/ @http://a:zq9x@{0}/gone", own.host);
    for ledger in ["--ledger=text", "--ledger=json"] {
        let run = Project::new().run(&prompt, &[&own.allow, &other.allow, "--no-prompt", ledger]);
        assert!(run.out.starts_with(&format!("<page url=\"http://us%40er@{}/\">", own.host)));
        assert!(!(run.out + &run.err).contains("zq9x"));
    }
    // `us@er:p@zq9x`, on both hops of both runs.
    let has_header =
        |request: &&String| request.contains("authorization: Basic dXNAZXI6cEB6cTl4\r");
    assert_eq!(own.requests().iter().filter(has_header).count(), 4);
    assert!(!other.requests().concat().contains("authorization"));
}

#[test]
fn fragments() {
    let page = "<h2 id=method.retain>a</h2><p>One.<h2 id='b c'>b</h2><p>Two.";
    let server = Server::of(&[("/", HTML, page.as_bytes()), ("/a.md", PLAIN, b"# Install\n")]);
    let (project, url) = (Project::new(), &server.url);
    for (fragment, text) in
        [("b%20c:~:text=Two", "## b\n\nTwo."), (":~:text=a", "## a\n\nOne.\n\n## b\n\nTwo.")]
    {
        let run = project.run(format!("@{url}/#{fragment}"), &[&server.allow, "--no-prompt"]);
        assert!(run.out.ends_with(&format!(">\n{text}\n</page>\n\n")), "{}", run.out);
        assert!(!run.err.contains("fragment"), "{}", run.err);
    }
    for (path, cap, nearest) in [
        ("#retain", "1000", "#method.retain"),
        ("#retain", "9", "#method.retain. Raise --max-file-size"),
        ("#b-c", "1000", "#b%20c"),
        ("a.md#instal", "1000", "#install"),
    ] {
        let verdict =
            verdict(&project, &format!("{url}/{path}"), &[&server.allow, "--max-file-size", cap]);
        let expected = format!("since nothing in it has that fragment; the nearest: {nearest}");
        assert!(verdict.ends_with(&expected), "{verdict}");
    }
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
