//! Decides who may watch. The token keeps out other users. The checks of `Host` and `Origin` keep
//! out other sites that are open in the user's own browser.

use std::io;
use std::net::IpAddr;
use std::sync::OnceLock;

pub(super) struct Access {
    pub token: String,
    /// The names by which the server may be reached, in lower case.
    names: Vec<String>,
    is_loopback: bool,
}

impl Access {
    /// `name` is what the user asked to listen on, and `ip` what that stands for.
    pub fn new(name: &str, ip: IpAddr) -> io::Result<Self> {
        /// One for the process, so that an open page goes on to show its next window.
        static TOKEN: OnceLock<String> = OnceLock::new();
        let fresh = random_word()?;
        let mut names = vec!["localhost".into(), name.to_lowercase()];
        if !ip.is_loopback() {
            let machine = machine_name().to_lowercase();
            names.extend([format!("{machine}.local"), machine]);
        }
        Ok(Self {
            token: TOKEN.get_or_init(|| fresh).clone(),
            names,
            is_loopback: ip.is_loopback(),
        })
    }

    /// Returns why a request is refused, if it is.
    pub fn check(&self, host: &str, origin: Option<&str>, token: &str) -> Result<(), &'static str> {
        if !self.is_own_host(host) {
            return Err("This server does not go by that name. GLISK_HOST gives it another.");
        }
        let is_own_page = |origin: &str| {
            let authority = origin.strip_prefix("http://").or(origin.strip_prefix("https://"));
            authority.is_some_and(|authority| authority.eq_ignore_ascii_case(host))
        };
        if !origin.is_none_or(is_own_page) {
            return Err("Other sites may not use this server.");
        }
        if !constant_time_eq::constant_time_eq(token.as_bytes(), self.token.as_bytes()) {
            return Err(
                "The token is missing or wrong. Open the address that the program printed.",
            );
        }
        Ok(())
    }

    /// Another site can point a name of its own at this machine (DNS rebinding), but not an address.
    /// The port may be any, as a tunnel can change it.
    fn is_own_host(&self, host: &str) -> bool {
        let split = host.rsplit_once(':').filter(|(_, port)| port.parse::<u16>().is_ok());
        let name = split.map_or(host, |(name, _)| name).to_lowercase();
        match name.trim_matches(['[', ']']).parse::<IpAddr>() {
            Ok(ip) => ip.is_loopback() || !self.is_loopback,
            Err(_) => self.names.contains(&name),
        }
    }
}

/// 128 bits from the system's secure generator, in hexadecimal.
pub(super) fn random_word() -> io::Result<String> {
    let mut bytes = [0; 16];
    getrandom::fill(&mut bytes).map_err(|error| io::Error::other(error.to_string()))?;
    Ok(format!("{:032x}", u128::from_le_bytes(bytes)))
}

pub(super) fn machine_name() -> String {
    gethostname::gethostname().to_string_lossy().into()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_a_server_that_others_may_reach_answers_to_the_machines_name_and_addresses() {
        let [private, public] =
            ["127.0.0.1", "0.0.0.0"].map(|ip| Access::new(ip, ip.parse().unwrap()).unwrap());
        for (host, expected) in [
            ("LocalHost:9000", [true, true]),
            ("[::1]:7450", [true, true]),
            ("127.0.0.1", [true, true]),
            ("192.0.2.7:7450", [false, true]),
            (&format!("{}.local:7450", machine_name()), [false, true]),
            ("localhost.example.org:7450", [false, false]),
            ("127.0.0.1.example.org", [false, false]),
            ("", [false, false]),
        ] {
            assert_eq!([&private, &public].map(|it| it.is_own_host(host)), expected, "{host}");
        }
    }
}
