//! Sockets that the sandbox can't allow. The program gets a dud, which reaches nothing.
//!
//! Runtimes make sockets routinely, and a connection to the outside is the program's own doing.
//! Only what it then does with the dud shows that it wanted to listen, and so met a gap.

use std::collections::VecDeque;
use std::os::unix::fs::MetadataExt;
use std::path::Path;

use rustix::net::{AddressFamily, SocketFlags, SocketType, socketpair};

use super::super::calls::socket_call;
use super::super::features::Features;
use super::super::gaps::Gap;
use super::super::rules::{SOCKET_TYPE, has_real_sockets};
use super::super::tmp::TMP;
use super::caller::Caller;
use super::channel::{Answer, Reply, fail};

/// A program binds a socket soon after making it.
const REMEMBERED: usize = 1024;

struct Dud {
    inode: u64,
    family: i32,
    kind: i32,
}

#[derive(Default)]
pub struct Duds(VecDeque<Dud>);

impl Duds {
    pub fn socket(&mut self, family: i32, type_and_flags: i32) -> Answer {
        // That includes IPv6, on which Go binds a socket just to see whether it can.
        if ![libc::AF_INET, libc::AF_UNIX].contains(&family) {
            return fail(libc::EAFNOSUPPORT);
        }
        let kind = type_and_flags & SOCKET_TYPE as i32;
        if ![libc::SOCK_STREAM, libc::SOCK_DGRAM, libc::SOCK_SEQPACKET].contains(&kind) {
            return fail(libc::EPERM);
        }
        // Once connected, a stream socket can never be aimed elsewhere.
        let flags = SocketFlags::from_bits_retain((type_and_flags & libc::SOCK_NONBLOCK) as u32);
        let (fd, _closed) = socketpair(AddressFamily::UNIX, SocketType::STREAM, flags, None)?;
        if self.0.len() == REMEMBERED {
            self.0.pop_front();
        }
        self.0.push_back(Dud {
            inode: rustix::fs::fstat(&fd)?.st_ino,
            family,
            kind,
        });
        let close_on_exec = type_and_flags & libc::SOCK_CLOEXEC != 0;
        Ok(Reply::Opened { fd, close_on_exec })
    }

    pub fn bind(&self, caller: &Caller, features: Features) -> Answer {
        let address = caller.read::<{ size_of::<libc::sockaddr_un>() }>(caller.argument(1))?;
        let (family, rest) = address.split_at(2);
        let is_unix = family == (libc::AF_UNIX as u16).to_ne_bytes();
        // A client of an outside service may ask for any port on any address.
        let is_anywhere = !is_unix && rest[..6] == [0; 6];
        match self.find(caller) {
            Some(dud) if dud.kind == libc::SOCK_DGRAM && is_anywhere => Ok(Reply::Done),
            None if is_unix && lies_in_tmp(rest) => {
                caller.note(Gap::UnusualSocket);
                self.listen(caller, features)
            }
            _ => self.listen(caller, features),
        }
    }

    pub fn listen(&self, caller: &Caller, features: Features) -> Answer {
        match self.find(caller) {
            Some(dud) if dud.family == libc::AF_INET && features.namespaces => fail(libc::EPERM),
            Some(dud) if dud.family == libc::AF_INET => caller.fall_into(Gap::Loopback),
            Some(dud) if dud.kind == libc::SOCK_DGRAM => caller.fall_into(Gap::UnusualSocket),
            Some(_) => caller.fall_into(Gap::UnixSocket),
            None if has_real_sockets(features) => Ok(Reply::Continue),
            None => fail(libc::EPERM),
        }
    }

    /// Nothing of a 32-bit program's is let through, since it could change the arguments after we read them.
    pub fn socket_call(&mut self, caller: &Caller) -> Answer {
        if caller.int(0) as u32 != socket_call::SOCKET {
            return caller.fall_into(Gap::Sockets32);
        }
        let family = i32::from_ne_bytes(caller.read(caller.argument(1))?);
        let kind = i32::from_ne_bytes(caller.read(caller.argument(1) + 4)?);
        self.socket(family, kind)
    }

    /// The dud that is the call's first argument.
    fn find(&self, caller: &Caller) -> Option<&Dud> {
        let socket = caller.open(caller.descriptor_at(0), 0).ok()?;
        let inode = socket.metadata().ok()?.ino();
        self.0.iter().rfind(|dud| dud.inode == inode)
    }
}

/// `path` ends with a zero byte.
fn lies_in_tmp(path: &[u8]) -> bool {
    let path = std::ffi::CStr::from_bytes_until_nul(path).unwrap_or_default();
    Path::new(&*path.to_string_lossy()).parent() == Some(TMP.as_ref())
}
