use std::fmt;
use std::net::SocketAddr;
use std::path::Path;

use banqi_store::StoreError;

/// News of the server as a whole, for whoever has started it.
#[derive(Clone, Copy, Debug)]
pub enum Notice<'a> {
    /// `serve` takes players at this address.
    Listening(SocketAddr),
    ServingHttp {
        address: SocketAddr,
        has_tls: bool,
        token_file: &'a Path,
    },
    /// A person plays at this address, which may hold its token.
    Link {
        tournament: &'a str,
        player: &'a str,
        url: &'a str,
    },
    /// Visitors play at this address.
    Visitors(&'a str),
    StandingBy {
        tournament: &'a str,
        address: SocketAddr,
    },
    TakingOver {
        tournament: &'a str,
    },
    /// The server has stopped hosting, for this cause.
    LeasesLost(&'a StoreError),
}

impl fmt::Display for Notice<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match *self {
            Self::Listening(address) => write!(f, "Listening on {address}"),
            Self::ServingHttp {
                address,
                has_tls,
                token_file,
            } => {
                let scheme = if has_tls { "https" } else { "http" };
                let token_file = token_file.display();
                write!(
                    f,
                    "Serving {scheme}://{address}; the admin token is in {token_file}"
                )
            }
            Self::Link {
                tournament,
                player,
                url,
            } => write!(f, "In {tournament}, {player} plays at {url}"),
            Self::Visitors(url) => write!(f, "Visitors play at {url}"),
            Self::StandingBy {
                tournament,
                address,
            } => {
                write!(
                    f,
                    "Another server hosts {tournament}. Standing by on {address}"
                )
            }
            Self::TakingOver { tournament } => write!(f, "Taking {tournament} over."),
            Self::LeasesLost(cause) => {
                let next = match cause.location.path() {
                    Some(_) => "hosts nothing until it is started again",
                    None => "stands by",
                };
                write!(f, "{cause}. This server lets its players go, and {next}.")
            }
        }
    }
}
