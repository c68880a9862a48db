//! The server's certificate, and what can be wrong with its two files.

use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::{fmt, fs, io};

use tokio_rustls::TlsAcceptor;
use tokio_rustls::rustls::crypto::CryptoProvider;
use tokio_rustls::rustls::pki_types::pem::{self, PemObject};
use tokio_rustls::rustls::pki_types::{CertificateDer, PrivateKeyDer};
use tokio_rustls::rustls::sign::{CertifiedKey, SingleCertAndKey};
use tokio_rustls::rustls::{self, ServerConfig};

#[derive(Clone)]
pub struct Tls(pub(crate) TlsAcceptor);

/// A file that cannot serve as the certificate, or as its key.
#[derive(Debug, thiserror::Error)]
#[error("{}: {fault}", path.display())]
pub struct TlsError {
    path: PathBuf,
    fault: Fault,
}

#[derive(Debug, thiserror::Error)]
enum Fault {
    #[error("cannot read it: {0}")]
    Unreadable(io::Error),
    #[error(
        "this is a binary file, such as DER or PKCS #12; convert it to PEM with `openssl x509`, \
         `openssl pkey` or `openssl pkcs12`"
    )]
    Binary,
    #[error("this PEM file is damaged or cut short; copy it again, with its BEGIN and END lines")]
    Damaged,
    #[error("this is the key, and the file given as the key is the certificate; swap the two")]
    Swapped,
    #[error(
        "this is a request for a certificate; give the certificate that the authority made from it"
    )]
    Request,
    #[error("cannot read a certificate from it; give a PEM file with BEGIN CERTIFICATE")]
    NoCertificate,
    #[error(
        "this is an X.509 version 1 certificate, and only version 3 can be used; make it anew with \
         an extension, as with `openssl req -x509 -addext subjectAltName=DNS:HOST`, or with \
         `-extfile` for `openssl x509 -req`"
    )]
    Version1,
    #[error("cannot use this certificate ({0}); make it anew")]
    UnusableCertificate(webpki::Error),
    #[error("the key's own certificate is not the first here; put it before those of its chain")]
    WrongOrder,
    #[error(
        "this key is encrypted; write it without its passphrase, with \
         `openssl pkey -in FILE -out plain.pem`"
    )]
    Encrypted,
    #[error("cannot read a private key from it; give a PEM file with BEGIN PRIVATE KEY")]
    NoKey,
    #[error(
        "cannot use this key; make one of RSA with 2048 to 4096 bits, ECDSA on P-256 or P-384, or \
         Ed25519"
    )]
    UnusableKey,
    #[error("the key does not fit the certificate; give the two that were made together")]
    Mismatch,
}

impl Fault {
    fn in_file(self, path: &Path) -> TlsError {
        TlsError {
            path: path.into(),
            fault: self,
        }
    }
}

impl Tls {
    /// Reads two PEM files: the certificate with its chain, and its key.
    #[expect(clippy::missing_panics_doc, reason = "it does not depend on the files")]
    pub fn load(certificate: &Path, key: &Path) -> Result<Self, TlsError> {
        #[allow(
            deprecated,
            reason = "the other provider needs more than a C compiler to build"
        )]
        let provider = rustls::crypto::ring::default_provider();
        let certified = certified_key(
            &PemFile::read(certificate)?,
            &PemFile::read(key)?,
            &provider,
        )?;

        let config = ServerConfig::builder_with_provider(provider.into())
            .with_safe_default_protocol_versions()
            .expect("ring has ciphers for the default versions")
            .with_no_client_auth()
            .with_cert_resolver(Arc::new(SingleCertAndKey::from(certified)));
        Ok(Self(Arc::new(config).into()))
    }
}

impl fmt::Debug for Tls {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("Tls(..)")
    }
}

fn certified_key(
    certificate_file: &PemFile,
    key_file: &PemFile,
    provider: &CryptoProvider,
) -> Result<CertifiedKey, TlsError> {
    let in_certificate = |fault: Fault| fault.in_file(certificate_file.path);
    let in_key = |fault: Fault| fault.in_file(key_file.path);

    let chain = match certificate_file.chain() {
        Err(Fault::NoCertificate) if certificate_file.has_key() && key_file.has_certificate() => {
            Err(Fault::Swapped)
        }
        read => read,
    };
    let chain = chain.map_err(in_certificate)?;
    let key = provider
        .key_provider
        .load_private_key(key_file.key().map_err(in_key)?)
        .map_err(|_| in_key(Fault::UnusableKey))?;

    let fits = |certificate: &CertificateDer<'static>| {
        let pair = CertifiedKey::new(vec![certificate.clone()], Arc::clone(&key));
        pair.keys_match().is_ok()
    };
    match chain.iter().position(fits) {
        Some(0) => Ok(CertifiedKey::new(chain, key)),
        Some(_) => Err(in_certificate(Fault::WrongOrder)),
        None => Err(in_key(Fault::Mismatch)),
    }
}

struct PemFile<'a> {
    path: &'a Path,
    text: String,
    is_binary: bool,
}

impl<'a> PemFile<'a> {
    fn read(path: &'a Path) -> Result<Self, TlsError> {
        let bytes = fs::read(path).map_err(|cause| Fault::Unreadable(cause).in_file(path))?;
        // This drops a byte-order mark, and reads the UTF-16 that PowerShell's `>` writes.
        let (text, _, is_binary) = encoding_rs::UTF_8.decode(&bytes);
        Ok(Self {
            path,
            text: text.into_owned(),
            is_binary,
        })
    }

    fn has_certificate(&self) -> bool {
        self.text.contains("BEGIN CERTIFICATE-")
    }

    fn has_key(&self) -> bool {
        self.text.contains("PRIVATE KEY-")
    }

    /// Reads at least one certificate, of which the first can be a server's own.
    fn chain(&self) -> Result<Vec<CertificateDer<'static>>, Fault> {
        let chain: Vec<_> = CertificateDer::pem_slice_iter(self.text.as_bytes())
            .collect::<Result<_, _>>()
            .map_err(|_| self.why_malformed())?;

        match chain.first().map(webpki::EndEntityCert::try_from) {
            Some(Ok(_)) => Ok(chain),
            Some(Err(webpki::Error::UnsupportedCertVersion)) => Err(Fault::Version1),
            Some(Err(cause)) => Err(Fault::UnusableCertificate(cause)),
            None if self.is_binary => Err(Fault::Binary),
            None if self.text.contains("CERTIFICATE REQUEST-") => Err(Fault::Request),
            None => Err(Fault::NoCertificate),
        }
    }

    fn key(&self) -> Result<PrivateKeyDer<'static>, Fault> {
        PrivateKeyDer::from_pem_slice(self.text.as_bytes()).map_err(|cause| match cause {
            pem::Error::NoItemsFound if self.is_binary => Fault::Binary,
            pem::Error::NoItemsFound if self.text.contains("BEGIN ENCRYPTED") => Fault::Encrypted,
            pem::Error::NoItemsFound => Fault::NoKey,
            _ => self.why_malformed(),
        })
    }

    /// A key that is encrypted in the older way has headers, which are no base64.
    fn why_malformed(&self) -> Fault {
        if self.text.contains("Proc-Type: 4,ENCRYPTED") {
            Fault::Encrypted
        } else {
            Fault::Damaged
        }
    }
}
