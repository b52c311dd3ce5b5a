//! The web server. A process's windows share one, so that one port and one tunnel reach them all.

mod access;
mod connection;
mod socket;

use crate::{Hub, lock};
use access::Access;
use glisk_core::{Error, Result};
use std::collections::BTreeMap;
use std::io::{self, Write};
use std::net::{IpAddr, Ipv4Addr, Ipv6Addr, SocketAddr, TcpListener, TcpStream};
use std::ops::Range;
use std::sync::atomic::{AtomicBool, Ordering::SeqCst};
use std::sync::{Arc, Mutex, Weak};
use std::thread::{self, JoinHandle};
use std::time::Duration;

/// With no port given, the first of these that is free is taken.
const DEFAULT_PORTS: Range<u16> = 7450..7550;
/// Connections that have not yet sent a whole request. More are closed at once.
const MAX_HANDSHAKES: usize = 64;

static SERVERS: Mutex<Vec<(Address, Weak<Server>)>> = Mutex::new(Vec::new());

/// Where a page is served.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Address {
    /// The name or IP address to listen on. `None` is loopback.
    pub host: Option<String>,
    /// `None` takes the first free port from 7450, and 0 lets the system choose.
    pub port: Option<u16>,
}

/// One window's page, which is served until this is dropped.
pub(crate) struct Page {
    server: Arc<Server>,
    window: u32,
}

impl Page {
    pub fn serve(address: &Address, hub: &Arc<Hub>) -> Result<Self> {
        let mut servers = lock(&SERVERS);
        servers.retain(|(_, server)| server.strong_count() > 0);
        let running = servers.iter().find(|(known, _)| known == address);
        let server = match running.and_then(|(_, server)| server.upgrade()) {
            Some(server) => server,
            None => {
                let server = Arc::new(Server::start(address)?);
                servers.push((address.clone(), Arc::downgrade(&server)));
                server
            }
        };
        let mut windows = lock(&server.site.windows);
        let window = (1..).find(|number| !windows.contains_key(number)).unwrap_or_default();
        windows.insert(window, hub.clone());
        drop(windows);
        let page = Self { server, window };
        // This is no warning, and its token does not belong in a log.
        let _ = io::stderr().write_all(page.directions().as_bytes());
        Ok(page)
    }

    /// The path and query of the page's address.
    pub fn target(&self) -> String {
        let token = &self.server.site.access.token;
        match self.window {
            1 => format!("/?token={token}"),
            window => format!("/?token={token}&window={window}"),
        }
    }

    /// An address at which this machine reaches the server.
    pub fn local_address(&self) -> SocketAddr {
        self.server.local_address()
    }

    fn directions(&self) -> String {
        let (local, target, machine) =
            (self.local_address(), self.target(), access::machine_name());
        let port = local.port();
        let user = std::env::var("USER").map(|user| user + "@").unwrap_or_default();
        let [user, machine] = [user, machine].map(|word| shell_word(&word));
        let tunnel = format!("ssh -N -L {port}:{local} {user}{machine}");
        let others = match self.server.address.ip().is_unspecified() {
            true => format!("glisk: or, with no tunnel, open http://{machine}:{port}{target}\n"),
            false => String::new(),
        };
        let first = if local.ip().is_loopback() { "first" } else { "to encrypt it," };
        format!(
            "glisk: watch at http://{local}{target}\n\
             glisk: from another machine, {first} run: {tunnel}\n{others}"
        )
    }
}

/// Quotes `text` if a shell would not take it as it is.
fn shell_word(text: &str) -> String {
    match text.chars().all(|it| it.is_alphanumeric() || "@._-".contains(it)) {
        true => text.into(),
        false => format!("'{}'", text.replace('\'', r"'\''")),
    }
}

impl Drop for Page {
    fn drop(&mut self) {
        lock(&self.server.site.windows).remove(&self.window);
    }
}

/// What connections share.
struct Site {
    access: Access,
    /// By number, from 1.
    windows: Mutex<BTreeMap<u32, Arc<Hub>>>,
    is_stopped: AtomicBool,
}

struct Server {
    site: Arc<Site>,
    address: SocketAddr,
    thread: Option<JoinHandle<()>>,
}

impl Server {
    fn start(Address { host, port }: &Address) -> Result<Self> {
        let name = host.as_deref().unwrap_or("127.0.0.1");
        let start = || {
            let listener = match *port {
                Some(port) => TcpListener::bind((name, port))?,
                None => bind_default_port(name)?,
            };
            let address = listener.local_addr()?;
            let site = Arc::new(Site {
                access: Access::new(name, address.ip())?,
                windows: Mutex::default(),
                is_stopped: AtomicBool::new(false),
            });
            let shared = site.clone();
            let thread = thread::Builder::new().name("glisk-web".into());
            let thread = Some(thread.spawn(move || accept(&listener, &shared))?);
            io::Result::Ok(Self { site, address, thread })
        };
        start().map_err(|cause| {
            let port = port.map(|port| format!(", port {port}")).unwrap_or_default();
            Error::Display(format!(
                "cannot serve a page on {name}{port}: {cause}; GLISK_PORT and GLISK_HOST choose where"
            ))
        })
    }

    fn local_address(&self) -> SocketAddr {
        let ip = match self.address.ip() {
            IpAddr::V4(Ipv4Addr::UNSPECIFIED) => Ipv4Addr::LOCALHOST.into(),
            IpAddr::V6(Ipv6Addr::UNSPECIFIED) => Ipv6Addr::LOCALHOST.into(),
            ip => ip,
        };
        SocketAddr::new(ip, self.address.port())
    }
}

impl Drop for Server {
    fn drop(&mut self) {
        self.site.is_stopped.store(true, SeqCst);
        // Only a connection ends the listener's wait. The port is free once its thread has ended.
        if TcpStream::connect_timeout(&self.local_address(), Duration::from_secs(1)).is_ok() {
            self.thread.take().map(JoinHandle::join);
        }
    }
}

fn bind_default_port(host: &str) -> io::Result<TcpListener> {
    let is_taken = |error: &io::Error| error.kind() == io::ErrorKind::AddrInUse;
    let mut attempts = DEFAULT_PORTS.map(|port| TcpListener::bind((host, port)));
    let bound = attempts.find(|attempt| !attempt.as_ref().is_err_and(is_taken));
    bound.unwrap_or_else(|| TcpListener::bind((host, 0)))
}

fn accept(listener: &TcpListener, site: &Arc<Site>) {
    // Each connection holds a clone until its request has been read.
    let handshakes = Arc::new(());
    for stream in listener.incoming().take_while(|_| !site.is_stopped.load(SeqCst)) {
        match stream {
            Ok(stream) if Arc::strong_count(&handshakes) <= MAX_HANDSHAKES => {
                let (site, handshake) = (site.clone(), handshakes.clone());
                let serve = move || connection::serve(stream, &site, handshake);
                let _ = thread::Builder::new().name("glisk-web".into()).spawn(serve);
            }
            Ok(_) => {}
            // The process may be out of file descriptors.
            Err(_) => thread::sleep(Duration::from_millis(50)),
        }
    }
}
