use std::fmt;
use std::io;
use std::path::Path;
use std::sync::Arc;

use tokio::net::TcpStream;
use tokio_rustls::TlsConnector;
use tokio_rustls::client::TlsStream;
use tokio_rustls::rustls::client::WebPkiServerVerifier;
use tokio_rustls::rustls::client::danger::{
    HandshakeSignatureValid, ServerCertVerified, ServerCertVerifier,
};
use tokio_rustls::rustls::pki_types::pem::PemObject;
use tokio_rustls::rustls::pki_types::{CertificateDer, ServerName, UnixTime};
use tokio_rustls::rustls::{
    self, CertificateError, ClientConfig, DigitallySignedStruct, RootCertStore, SignatureScheme,
};

use crate::error::Error;

/// Which server certificates a client accepts.
#[derive(Clone)]
pub struct Trust(TlsConnector);

impl Trust {
    /// Accepts the certificates of the authorities that this system trusts.
    ///
    /// # Errors
    ///
    /// Fails if the system has no such authority.
    pub fn system() -> Result<Self, Error> {
        Self::of(rustls_native_certs::load_native_certs().certs, Vec::new())
            .ok_or_else(|| Error::Tls("this system trusts no authority; give --tls-ca".into()))
    }

    /// Accepts only certificates that are in this PEM file, or are signed by one that is.
    ///
    /// ```no_run
    /// use banqi_client::{Client, Trust};
    ///
    /// let client = Client::new("example.org", "Poyo").tls(Trust::from_pem_file("server.pem")?);
    /// # Ok::<(), banqi_client::Error>(())
    /// ```
    ///
    /// # Errors
    ///
    /// Fails if the file cannot be read, or holds no certificate.
    pub fn from_pem_file(path: impl AsRef<Path>) -> Result<Self, Error> {
        let fault = |cause: &dyn fmt::Display| {
            let path = path.as_ref().display();
            Error::Tls(format!(
                "{path}: {cause}; give a PEM file with BEGIN CERTIFICATE"
            ))
        };
        let file = std::fs::read(&path).map_err(|cause| fault(&cause))?;
        // A byte-order mark would hide the first certificate.
        let text = file.strip_prefix("\u{feff}".as_bytes()).unwrap_or(&file);
        let listed: Vec<_> = CertificateDer::pem_slice_iter(text)
            .collect::<Result<_, _>>()
            .map_err(|cause| fault(&cause))?;
        Self::of(listed.clone(), listed).ok_or_else(|| fault(&"it holds no certificate"))
    }

    fn of(
        authorities: Vec<CertificateDer<'static>>,
        pinned: Vec<CertificateDer<'static>>,
    ) -> Option<Self> {
        #[allow(
            deprecated,
            reason = "the other provider needs more than a C compiler to build"
        )]
        let provider = Arc::new(rustls::crypto::ring::default_provider());
        let mut roots = RootCertStore::empty();
        roots.add_parsable_certificates(authorities);
        let standard =
            WebPkiServerVerifier::builder_with_provider(roots.into(), Arc::clone(&provider));
        let verifier = Arc::new(Verifier {
            standard: standard.build().ok()?,
            pinned,
        });
        let config = ClientConfig::builder_with_provider(provider)
            .with_safe_default_protocol_versions()
            .ok()?;
        let config = config
            .dangerous()
            .with_custom_certificate_verifier(verifier)
            .with_no_client_auth();
        Some(Self(Arc::new(config).into()))
    }

    /// Returns the configuration for rustls. This is for banqi's own commands, and is not a stable
    /// interface.
    #[doc(hidden)]
    pub fn rustls_config(&self) -> ClientConfig {
        ClientConfig::clone(self.0.config())
    }

    /// Says what to do about a handshake that has failed. This is for banqi's own commands, and is
    /// not a stable interface.
    #[doc(hidden)]
    pub const fn advice_on(error: &rustls::Error) -> &'static str {
        let rustls::Error::InvalidCertificate(fault) = error else {
            return "check that the server uses TLS";
        };
        match fault {
            CertificateError::ExpiredContext { .. }
            | CertificateError::NotValidYetContext { .. } => {
                "check this machine's clock, or ask the organizer to renew the certificate"
            }
            CertificateError::NotValidForNameContext { .. } => {
                "connect by a name that the certificate has, or ask the organizer to add this one"
            }
            _ => "if the organizer has given you the server's certificate, name it with --tls-ca",
        }
    }

    /// Starts TLS on `socket`. It fails with [`io::ErrorKind::InvalidData`] if the server is not
    /// accepted or does not use TLS.
    pub(crate) async fn secure(
        &self,
        address: &str,
        socket: TcpStream,
    ) -> io::Result<TlsStream<TcpStream>> {
        let host = address
            .rsplit_once(':')
            .map_or(address, |(host, _)| host)
            .trim_matches(['[', ']']);
        let name = ServerName::try_from(host.to_owned()).map_err(io::Error::other)?;
        self.0.connect(name, socket).await.map_err(|cause| {
            let Some(refusal) = cause.get_ref().and_then(|inner| inner.downcast_ref()) else {
                return cause;
            };
            let mend = Self::advice_on(refusal);
            io::Error::new(io::ErrorKind::InvalidData, format!("{cause}; {mend}"))
        })
    }
}

impl fmt::Debug for Trust {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("Trust(..)")
    }
}

/// The standard checks refuse a self-signed certificate from `openssl req -x509`, since it is
/// marked as an authority. So a certificate that the user has listed is accepted without them.
#[derive(Debug)]
struct Verifier {
    standard: Arc<WebPkiServerVerifier>,
    pinned: Vec<CertificateDer<'static>>,
}

impl ServerCertVerifier for Verifier {
    fn verify_server_cert(
        &self,
        certificate: &CertificateDer,
        chain: &[CertificateDer],
        name: &ServerName,
        ocsp: &[u8],
        now: UnixTime,
    ) -> Result<ServerCertVerified, rustls::Error> {
        if self.pinned.contains(certificate) {
            return Ok(ServerCertVerified::assertion());
        }
        self.standard
            .verify_server_cert(certificate, chain, name, ocsp, now)
    }

    fn verify_tls12_signature(
        &self,
        message: &[u8],
        certificate: &CertificateDer,
        signature: &DigitallySignedStruct,
    ) -> Result<HandshakeSignatureValid, rustls::Error> {
        self.standard
            .verify_tls12_signature(message, certificate, signature)
    }

    fn verify_tls13_signature(
        &self,
        message: &[u8],
        certificate: &CertificateDer,
        signature: &DigitallySignedStruct,
    ) -> Result<HandshakeSignatureValid, rustls::Error> {
        self.standard
            .verify_tls13_signature(message, certificate, signature)
    }

    fn supported_verify_schemes(&self) -> Vec<SignatureScheme> {
        self.standard.supported_verify_schemes()
    }
}
