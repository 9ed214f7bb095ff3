//! Servers on loopback, which are all that the tests ever contact.

use std::io::{self, BufRead, BufReader, Read, Write};
use std::net::{TcpListener, TcpStream};
use std::sync::{Arc, Mutex};
use std::thread;

use rustls::pki_types::PrivateKeyDer;
use rustls::{ServerConfig, ServerConnection, StreamOwned};

pub const HTML: &str = "Content-Type: text/html";
pub const PLAIN: &str = "Content-Type: text/plain";

pub struct Server {
    pub host: String,
    pub url: String,
    /// The flag that lets it be fetched.
    pub allow: String,
    requests: Arc<Mutex<Vec<String>>>,
}

type Log = Mutex<Vec<String>>;

impl Server {
    /// `respond` gets the path, and writes the whole response.
    pub fn new(
        respond: impl Fn(&str, &mut dyn Write) -> io::Result<()> + Send + Sync + 'static,
    ) -> Self {
        Self::listen("http", move |mut stream, log| {
            respond(&read_request(&mut stream, log)?, &mut stream)
        })
    }

    /// Serves each `(path, headers, body)`, and 404 for the rest.
    pub fn of(pages: &[(&str, &str, &[u8])]) -> Self {
        let pages: Vec<_> =
            pages.iter().map(|&(p, h, b)| (p.to_owned(), h.to_owned(), b.to_owned())).collect();
        Self::new(move |path, client| match pages.iter().find(|page| page.0 == path) {
            Some((_, headers, body)) if headers.starts_with("Location") => {
                reply(client, "302 Found", headers, body)
            }
            Some((_, headers, body)) => reply(client, "200 OK", headers, body),
            None => reply(
                client,
                "404 Not Found",
                HTML,
                b"<p>An error page, which must never go in.</p>",
            ),
        })
    }

    /// An HTTPS server, and the certificate of the authority that signed its own.
    #[cfg_attr(
        not(target_os = "linux"),
        expect(dead_code, reason = "elsewhere the system decides whom to trust")
    )]
    pub fn secure(body: &'static str) -> (Self, String) {
        let mut authority = rcgen::CertificateParams::default();
        authority.is_ca = rcgen::IsCa::Ca(rcgen::BasicConstraints::Unconstrained);
        authority.distinguished_name.push(rcgen::DnType::CommonName, "Test authority");
        let authority =
            rcgen::CertifiedIssuer::self_signed(authority, rcgen::KeyPair::generate().unwrap())
                .unwrap();
        let key = rcgen::KeyPair::generate().unwrap();
        let own = rcgen::CertificateParams::new(["127.0.0.1".into()])
            .unwrap()
            .signed_by(&key, &authority)
            .unwrap();
        let key = PrivateKeyDer::Pkcs8(key.serialize_der().into());
        #[allow(deprecated, reason = "the provider that the command is built with")]
        let provider = rustls::crypto::ring::default_provider();
        let config = Arc::new(
            ServerConfig::builder_with_provider(provider.into())
                .with_safe_default_protocol_versions()
                .unwrap()
                .with_no_client_auth()
                .with_single_cert(vec![own.der().clone()], key)
                .unwrap(),
        );
        let server = Self::listen("https", move |stream, log| {
            let mut stream =
                StreamOwned::new(ServerConnection::new(config.clone()).unwrap(), stream);
            read_request(&mut stream, log)?;
            reply(&mut stream, "200 OK", PLAIN, body.as_bytes())
        });
        (server, authority.pem())
    }

    /// A proxy that tunnels to one server, whatever it is asked for.
    pub fn proxy_to(target: &Server) -> Self {
        let target = target.host.clone();
        Self::listen("http", move |mut client, log| {
            read_request(&mut client, log)?;
            let mut server = TcpStream::connect(&target)?;
            client.write_all(b"HTTP/1.1 200 OK\r\n\r\n")?;
            let (mut from, mut to) = (client.try_clone()?, server.try_clone()?);
            thread::spawn(move || io::copy(&mut from, &mut to));
            io::copy(&mut server, &mut client).map(drop)
        })
    }

    fn listen(
        scheme: &str,
        serve: impl Fn(TcpStream, &Log) -> io::Result<()> + Send + Sync + 'static,
    ) -> Self {
        let listener = TcpListener::bind("127.0.0.1:0").unwrap();
        let host = listener.local_addr().unwrap().to_string();
        let requests = Arc::new(Log::default());
        let shared = Arc::new((serve, requests.clone()));
        thread::spawn(move || {
            for stream in listener.incoming().flatten() {
                let shared = shared.clone();
                // The client hangs up early in several tests, so errors are expected.
                thread::spawn(move || (shared.0)(stream, &shared.1));
            }
        });
        Self {
            url: format!("{scheme}://{host}"),
            allow: format!("--allow-private-host={host}"),
            host,
            requests,
        }
    }

    /// Each request so far, with its headers and body.
    pub fn requests(&self) -> Vec<String> {
        self.requests.lock().unwrap().clone()
    }
}

/// Logs the request and returns its path.
fn read_request(client: &mut dyn Read, log: &Log) -> io::Result<String> {
    let (mut client, mut request) = (BufReader::new(client), String::new());
    while !request.ends_with("\r\n\r\n") && client.read_line(&mut request)? > 0 {}
    let length =
        request.lines().find_map(|line| line.strip_prefix("Content-Length: ")?.parse().ok());
    client.take(length.unwrap_or(0)).read_to_string(&mut request)?;
    log.lock().unwrap().push(request.clone());
    Ok(request.split(' ').nth(1).unwrap_or_default().into())
}

pub fn reply(client: &mut dyn Write, status: &str, headers: &str, body: &[u8]) -> io::Result<()> {
    let headers: String = headers.lines().map(|header| format!("{header}\r\n")).collect();
    write!(client, "HTTP/1.1 {status}\r\n{headers}Content-Length: {}\r\n\r\n", body.len())?;
    client.write_all(body)
}
