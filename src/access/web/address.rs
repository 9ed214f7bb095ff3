//! Which addresses are private, and the hosts that the user allows all the same.

use std::net::{IpAddr, Ipv4Addr, Ipv6Addr};

use url::{Host, Url};

/// A host, on one port or on all.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct AllowedHost {
    pub(super) host: Host,
    pub(super) port: Option<u16>,
}

impl AllowedHost {
    /// Reads `HOST[:PORT]`. An IPv6 address needs brackets only before a port.
    pub fn parse(text: &str) -> Result<Self, &'static str> {
        if let Ok(address) = text.parse() {
            return Ok(Self { host: Host::Ipv6(address), port: None });
        }
        let (host, port) = match text.rsplit_once(':').filter(|_| !text.ends_with(']')) {
            Some((host, port)) => (host, port.parse().map(Some).ok()),
            None => (text, Some(None)),
        };
        let parsed = Host::parse(host).ok().zip(port).map(|(host, port)| Self { host, port });
        parsed.ok_or("write a host and perhaps a port, such as localhost:3000 or [::1]:8080")
    }

    pub(super) fn covers_port(&self, url: &Url) -> bool {
        self.port.is_none() || self.port == url.port_or_known_default()
    }

    /// By name, not by address: another name for the same machine is another host.
    pub(super) fn covers(&self, url: &Url) -> bool {
        url.host().is_some_and(|host| host == self.host) && self.covers_port(url)
    }
}

/// Whether `address` belongs to this machine or its network rather than to the internet.
pub fn is_private(address: IpAddr) -> bool {
    match address {
        IpAddr::V4(address) => is_private_v4(address),
        IpAddr::V6(address) => {
            embedded_v4(address).map_or_else(|| is_private_v6(address), is_private_v4)
        }
    }
}

fn is_private_v4(address: Ipv4Addr) -> bool {
    let is_special = matches!(
        address.octets(),
        [0, ..]                 // this network
        | [100, 64..128, ..]    // shared among a carrier's customers
        | [192, 0, 0, _]        // protocol assignments
        | [224..=255, ..] // multicast, reserved and broadcast
    );
    is_special || address.is_loopback() || address.is_private() || address.is_link_local()
}

fn is_private_v6(address: Ipv6Addr) -> bool {
    // 64:ff9b:1::/48 is local translation. From fc00:: on come the unique local, link-local,
    // site-local and multicast ranges.
    matches!(address.segments(), [0x64, 0xff9b, 1, ..] | [0xfc00..=0xffff, ..])
}

/// The IPv4 address that a packet to `address` may end up at. `::` and `::1` fall in 0.0.0.0/8.
fn embedded_v4(address: Ipv6Addr) -> Option<Ipv4Addr> {
    match address.segments() {
        [0, 0, 0, 0, 0 | 0xffff, 0, high, low]  // compatible, translated
        | [0, 0, 0, 0, 0, 0xffff, high, low]    // mapped
        | [0x64, 0xff9b, 0, 0, 0, 0, high, low] // NAT64
        | [0x2002, high, low, ..]               // 6to4
        => Some(Ipv4Addr::from(u32::from(high) << 16 | u32::from(low))),
        _ => None,
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn private_addresses_in_every_form() {
        let private = "0.0.0.0 0.1.2.3 10.0.0.1 100.64.0.0 100.127.255.255 127.9.9.9 169.254.169.254 \
            172.16.0.0 172.31.255.255 192.168.1.1 192.0.0.192 224.0.0.1 255.255.255.255 :: ::1 fc00::1 \
            fd00:ec2::254 fe80::1 fec0::1 ff02::1 ::ffff:127.0.0.1 ::ffff:0:10.0.0.1 ::192.168.0.1 \
            64:ff9b::169.254.169.254 64:ff9b:1::1 2002:7f00:1::";
        let public = "1.1.1.1 9.255.255.255 100.63.255.255 100.128.0.0 172.15.0.1 172.32.0.0 \
            192.169.0.1 223.255.255.255 2606:4700::1111 ::ffff:8.8.8.8 64:ff9b::8.8.8.8 2002:808:808::";
        for (addresses, expected) in [(private, true), (public, false)] {
            for address in addresses.split_whitespace() {
                assert_eq!(is_private(address.parse().unwrap()), expected, "{address}");
            }
        }
    }

    #[test]
    fn an_allowed_host_covers_its_name_and_port_only() {
        for (allowed, url, expected) in [
            ("LocalHost", "http://localhost:9/", true),
            ("localhost:80", "http://localhost/", true),
            ("localhost:80", "https://localhost/", false),
            ("127.0.0.1", "http://localhost/", false),
            ("127.0.0.1", "http://127.0.0.1@other.test/", false),
            ("::1", "http://[::1]:9/", true),
            ("[::1]", "http://[::1]/", true),
            ("[::1]:8", "http://[::1]:9/", false),
        ] {
            let covers = AllowedHost::parse(allowed).unwrap().covers(&Url::parse(url).unwrap());
            assert_eq!(covers, expected, "{allowed} for {url}");
        }
        for bad in ["", "http://localhost", "a:b", "a:99999", "a/b"] {
            assert!(AllowedHost::parse(bad).is_err(), "{bad}");
        }
    }
}
