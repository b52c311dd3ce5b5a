//! Answers one HTTP request: with the page, with its WebSocket, or with a refusal.

use super::{Site, access, socket};
use crate::{Viewer, lock};
use std::io::{self, Read, Write};
use std::net::TcpStream;
use std::sync::Arc;
use std::time::{Duration, Instant};
use tungstenite::handshake::derive_accept_key;

/// Browsers send `localhost` the cookies of every other server on it.
const MAX_REQUEST_BYTES: usize = 32 << 10;
const REQUEST_TIMEOUT: Duration = Duration::from_secs(5);

/// `handshake` is dropped once the request has been read.
pub(super) fn serve(mut stream: TcpStream, site: &Site, handshake: Arc<()>) -> io::Result<()> {
    stream.set_write_timeout(Some(socket::SILENCE_TIMEOUT))?;
    stream.set_nodelay(true)?;
    let bytes = read_request(&mut stream)?;
    drop(handshake);
    let mut headers = [httparse::EMPTY_HEADER; 100];
    let mut request = httparse::Request::new(&mut headers);
    let Ok(httparse::Status::Complete(_)) = request.parse(&bytes) else {
        return refuse(stream, "400 Bad Request", "The request is malformed or too long.");
    };
    let header = |name: &str| {
        let found = request.headers.iter().find(|header| header.name.eq_ignore_ascii_case(name));
        found.map(|header| str::from_utf8(header.value).unwrap_or_default())
    };
    let target = request.path.unwrap_or_default();
    let (path, query) = target.split_once('?').unwrap_or((target, ""));
    let parameter = |name| query.split('&').find_map(|it| it.strip_prefix(name)?.strip_prefix('='));

    let (host, token) =
        (header("Host").unwrap_or_default(), parameter("token").unwrap_or_default());
    if let Err(reason) = site.access.check(host, header("Origin"), token) {
        return refuse(stream, "403 Forbidden", reason);
    }
    let window = parameter("window").unwrap_or("1").parse().ok();
    let hub = window.and_then(|window| lock(&site.windows).get(&window).cloned());
    let Some(hub) = hub.filter(|_| (request.method, path) == (Some("GET"), "/")) else {
        return refuse(stream, "404 Not Found", "There is no such page, or its window has closed.");
    };
    let Some(key) = header("Sec-WebSocket-Key") else { return send_page(stream) };
    let Some(viewer) = Viewer::join(&hub) else {
        return refuse(stream, "503 Service Unavailable", "This window has too many viewers.");
    };
    let response = format!(
        "HTTP/1.1 101 Switching Protocols\r\nUpgrade: websocket\r\nConnection: Upgrade\r\n\
         Sec-WebSocket-Accept: {}\r\n\r\n",
        derive_accept_key(key.as_bytes())
    );
    stream.write_all(response.as_bytes())?;
    socket::run(stream, viewer)
}

/// Reads up to the blank line that ends the headers, or up to the limit.
fn read_request(stream: &mut TcpStream) -> io::Result<Vec<u8>> {
    let (mut bytes, mut length) = (vec![0; MAX_REQUEST_BYTES], 0);
    let deadline = Instant::now() + REQUEST_TIMEOUT;
    while length < bytes.len() && !bytes[..length].windows(3).any(|end| end == b"\n\r\n") {
        // A timeout of zero is an error, which is right once the time is up.
        stream.set_read_timeout(Some(deadline.saturating_duration_since(Instant::now())))?;
        match stream.read(&mut bytes[length..]) {
            Ok(0) => break,
            Ok(count) => length += count,
            Err(error) if error.kind() == io::ErrorKind::Interrupted => {}
            Err(error) => return Err(error),
        }
    }
    bytes.truncate(length);
    Ok(bytes)
}

fn send_page(stream: TcpStream) -> io::Result<()> {
    let nonce = access::random_word()?;
    let page = include_str!("page.html")
        .replace("NONCE", &nonce)
        .replace("SCRIPT", &crate::script(include_str!("page.js")));
    let allowed = format!(
        "script-src 'nonce-{nonce}'; style-src 'nonce-{nonce}'; connect-src 'self'; img-src data:; "
    );
    respond(stream, "200 OK", "text/html", &allowed, &page)
}

fn refuse(stream: TcpStream, status: &str, reason: &str) -> io::Result<()> {
    respond(stream, status, "text/plain", "", reason)
}

/// `allowed` is what the content security policy lets the response use.
fn respond(
    mut stream: TcpStream,
    status: &str,
    media_type: &str,
    allowed: &str,
    body: &str,
) -> io::Result<()> {
    let response = format!(
        "HTTP/1.1 {status}\r\nContent-Type: {media_type}; charset=utf-8\r\nContent-Length: {}\r\n\
         Content-Security-Policy: default-src 'none'; {allowed}frame-ancestors 'none'\r\n\
         X-Content-Type-Options: nosniff\r\nReferrer-Policy: no-referrer\r\n\
         Cache-Control: no-store\r\nConnection: close\r\n\r\n{body}",
        body.len()
    );
    stream.write_all(response.as_bytes())
}
