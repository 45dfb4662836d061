//! Which user is at the other end of a connection on this machine.

use std::io;
use std::net::TcpStream;

/// Fails with `PermissionDenied` unless the peer's socket belongs to this process's user.
#[cfg(target_os = "linux")]
pub fn check(stream: &TcpStream) -> io::Result<()> {
    let refuse = |cause: String| {
        let advice = "only the user who started the server is served, unless it has --allow-unauthenticated";
        Err(io::Error::new(io::ErrorKind::PermissionDenied, format!("{cause}; {advice}")))
    };
    match linux::owner(stream.peer_addr()?, stream.local_addr()?) {
        Ok(Some(user)) if user == rustix::process::geteuid().as_raw() => Ok(()),
        Ok(Some(user)) => refuse(format!("it belongs to the user with uid {user}")),
        // Such as a probe of the port, which has left already.
        Ok(None) => Err(io::ErrorKind::NotConnected.into()),
        Err(cause) => refuse(format!("the kernel does not say whose it is ({cause})")),
    }
}

/// Other systems do not tell.
#[cfg(not(target_os = "linux"))]
pub fn check(_: &TcpStream) -> io::Result<()> {
    Ok(())
}

#[cfg(target_os = "linux")]
mod linux {
    use std::net::{IpAddr, SocketAddr};
    use std::{fs, io};

    use rustix::net::{self, AddressFamily, RecvFlags, SendFlags, SocketFlags, SocketType, netlink};

    const SOCK_DIAG_BY_FAMILY: u16 = 20;
    const NLM_F_REQUEST: u16 = 1;
    const NLMSG_ERROR: u16 = 2;
    const IPPROTO_TCP: u8 = 6;
    const TCP_LISTEN: u8 = 10;
    const HEADER: usize = 16;

    /// The uid of the socket at `from` that is connected to `to`, if a process still has it open.
    pub fn owner(from: SocketAddr, to: SocketAddr) -> io::Result<Option<u32>> {
        ask_kernel(from, to).or_else(|_| search_lists(from, to))
    }

    /// The quick way, which sandboxes and small kernels lack. See sock_diag(7).
    fn ask_kernel(from: SocketAddr, to: SocketAddr) -> io::Result<Option<u32>> {
        let (family, kind) = (AddressFamily::NETLINK, SocketType::DGRAM);
        let kernel = net::socket_with(family, kind, SocketFlags::CLOEXEC, Some(netlink::SOCK_DIAG))?;
        net::send(&kernel, &question(from, to), SendFlags::empty())?;
        let mut answer = [0; 512];
        net::recv(&kernel, &mut answer, RecvFlags::empty())?;

        let word = |at: usize| u32::from_ne_bytes(std::array::from_fn(|byte| answer[HEADER + at + byte]));
        if answer[4..6] == NLMSG_ERROR.to_ne_bytes() {
            return Err(io::Error::from_raw_os_error((word(0) as i32).saturating_neg()));
        }
        // A socket that has been closed has no inode, and is shown as root's. For one that is gone, the kernel answers
        // with whatever listens on its port.
        let (state, user, inode) = (answer[HEADER + 1], word(64), word(68));
        Ok((inode != 0 && state != TCP_LISTEN).then_some(user))
    }

    /// An `nlmsghdr` and an `inet_diag_req_v2`.
    fn question(from: SocketAddr, to: SocketAddr) -> Vec<u8> {
        let padded = |address: SocketAddr| match address.ip() {
            IpAddr::V4(ip) => (u128::from(ip.to_bits()) << 96).to_be_bytes(),
            IpAddr::V6(ip) => ip.octets(),
        };
        let family = if from.is_ipv4() { AddressFamily::INET } else { AddressFamily::INET6 };
        let (all_states, any_interface, no_cookie) = ([0xff; 4], [0; 4], [0xff; 8]);
        [
            &72u32.to_ne_bytes()[..],
            &SOCK_DIAG_BY_FAMILY.to_ne_bytes(),
            &NLM_F_REQUEST.to_ne_bytes(),
            &[0; 8],
            &[family.as_raw() as u8, IPPROTO_TCP, 0, 0],
            &all_states,
            &from.port().to_be_bytes(),
            &to.port().to_be_bytes(),
            &padded(from),
            &padded(to),
            &any_interface,
            &no_cookie,
        ]
        .concat()
    }

    /// Reads through all sockets. Java's are in the list for IPv6, even when they speak IPv4.
    fn search_lists(from: SocketAddr, to: SocketAddr) -> io::Result<Option<u32>> {
        let lists = fs::read_to_string("/proc/net/tcp")? + &fs::read_to_string("/proc/net/tcp6").unwrap_or_default();
        let is = |listed, address: SocketAddr| parse_listed(listed) == Some((address.ip(), address.port()));
        Ok(lists.lines().find_map(|line| match Vec::from_iter(line.split_whitespace())[..] {
            [_, local, remote, _, _, _, _, user, _, inode, ..] if inode != "0" && is(local, from) && is(remote, to) => {
                user.parse().ok()
            }
            _ => None,
        }))
    }

    /// `ADDRESS:PORT` in hexadecimal, with the address as words of this machine's byte order.
    fn parse_listed(listed: &str) -> Option<(IpAddr, u16)> {
        let (address, port) = listed.split_once(':')?;
        let number = u128::from_str_radix(address, 16).ok()?;
        let words = [96, 64, 32, 0].map(|shift| ((number >> shift) as u32).to_ne_bytes());
        let ip = match address.len() {
            8 => IpAddr::from(words[3]),
            _ => IpAddr::from(<[u8; 16]>::try_from(words.as_flattened()).ok()?).to_canonical(),
        };
        Some((ip, u16::from_str_radix(port, 16).ok()?))
    }

    #[test]
    fn a_socket_has_an_owner_until_it_is_closed() {
        use std::net::{TcpListener, TcpStream};

        let mut routes = vec![("127.0.0.1", "127.0.0.1")];
        if TcpListener::bind("[::1]:0").is_ok() {
            routes.extend([("::1", "::1"), ("127.0.0.1", "::ffff:127.0.0.1")]);
        }
        for (bound, dialled) in routes {
            let listener = TcpListener::bind((bound, 0)).unwrap();
            let to = listener.local_addr().unwrap();
            let client = TcpStream::connect((dialled, to.port())).unwrap();
            let (_served, from) = listener.accept().unwrap();
            let owners = |from, to| [owner, search_lists].map(|find| find(from, to).unwrap());
            assert_eq!(owners(from, to), [Some(rustix::process::geteuid().as_raw()); 2]);
            drop(client);
            assert_eq!(owners(from, to), [None; 2]);
            assert_eq!(owners(to, SocketAddr::new(to.ip(), 1)), [None; 2], "that is the listener");
        }
    }
}
