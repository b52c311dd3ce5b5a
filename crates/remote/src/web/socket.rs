//! One viewer's WebSocket. A thread reads its input, and another sends its pictures.

use crate::message::MAX_MESSAGE_BYTES;
use crate::{Stream, Update, Viewer, lock};
use std::io::{self, Read, Write};
use std::net::{Shutdown, TcpStream};
use std::sync::{Arc, Mutex};
use std::thread;
use std::time::{Duration, Instant};
use tungstenite::protocol::frame::coding::CloseCode;
use tungstenite::protocol::{CloseFrame, Role, WebSocketConfig};
use tungstenite::{Bytes, Message, WebSocket};

/// A browser answers pings even in a hidden tab, so one that is silent for this long has gone.
pub(super) const SILENCE_TIMEOUT: Duration = Duration::from_secs(30);
const PING_INTERVAL: Duration = Duration::from_secs(5);
/// Further messages wait, unread, for the next second.
const MAX_MESSAGES_A_SECOND: u32 = 2000;

/// One thread's access to the connection. Both write, as the reader answers pings, so each write is
/// whole and under a lock.
#[derive(Clone, Copy)]
struct Shared<'a> {
    stream: &'a TcpStream,
    writing: &'a Mutex<()>,
}

impl Read for Shared<'_> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        loop {
            match self.stream.read(buffer) {
                // A socket with a timeout is not restarted after a signal.
                Err(error) if error.kind() == io::ErrorKind::Interrupted => {}
                result => return result,
            }
        }
    }
}

impl Write for Shared<'_> {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        let _writing = lock(self.writing);
        // tungstenite would take a timeout for a full buffer, and write the same bytes again.
        self.stream.write_all(bytes).map(|()| bytes.len()).map_err(io::Error::other)
    }

    fn flush(&mut self) -> io::Result<()> {
        Ok(())
    }
}

/// Serves `viewer` until it leaves, misbehaves or has been sent the window's last picture.
pub(super) fn run(stream: TcpStream, viewer: Arc<Viewer>) -> io::Result<()> {
    stream.set_read_timeout(Some(SILENCE_TIMEOUT))?;
    let shared = Shared { stream: &stream, writing: &Mutex::new(()) };
    let config = WebSocketConfig::default()
        .read_buffer_size(4096)
        .max_frame_size(Some(MAX_MESSAGE_BYTES))
        .max_message_size(Some(MAX_MESSAGE_BYTES));
    let open = || WebSocket::from_raw_socket(shared, Role::Server, Some(config));
    thread::scope(|scope| {
        let send = || {
            if send_updates(open(), Stream::new(viewer.clone(), false)).is_err() {
                let _ = stream.shutdown(Shutdown::Both);
            }
        };
        thread::Builder::new().name("glisk-encode".into()).spawn_scoped(scope, send)?;
        receive_messages(open(), &viewer);
        let closed = stream.shutdown(Shutdown::Both);
        viewer.leave();
        closed
    })
}

fn receive_messages(mut socket: WebSocket<Shared>, viewer: &Viewer) {
    loop {
        let start = Instant::now();
        for _ in 0..MAX_MESSAGES_A_SECOND {
            match socket.read() {
                Ok(Message::Text(text)) if viewer.receive(&text).is_ok() => {}
                Ok(Message::Ping(_) | Message::Pong(_)) => {}
                _ => return,
            }
        }
        thread::sleep(Duration::from_secs(1).saturating_sub(start.elapsed()));
    }
}

fn send_updates(mut socket: WebSocket<Shared>, mut stream: Stream) -> tungstenite::Result<()> {
    let mut pinged = Instant::now();
    loop {
        match stream.next(PING_INTERVAL) {
            Update::Picture(picture) => socket.send(Message::Binary(Bytes::from_owner(picture)))?,
            Update::Title(title) => socket.send(Message::text(title))?,
            Update::Timeout => {}
            Update::End => {
                return socket
                    .close(Some(CloseFrame { code: CloseCode::Normal, reason: "".into() }));
            }
        }
        if pinged.elapsed() >= PING_INTERVAL {
            pinged = Instant::now();
            socket.send(Message::Ping(Bytes::new()))?;
        }
    }
}
