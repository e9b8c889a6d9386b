"""The certificate with which other devices are served. Deskhand signs its own, unless the user has put one there."""

import contextlib
import datetime
import ipaddress
from pathlib import Path

from cryptography import x509
from cryptography.hazmat.primitives import hashes, serialization
from cryptography.hazmat.primitives.asymmetric import ec
from cryptography.x509.oid import ExtendedKeyUsageOID

from deskhand.service.private_files import write_private

OWN, USERS = "page-self-signed.pem", "page.pem"  # each holds a private key and its certificates
DAYS = 800  # Apple's systems refuse one that lasts more than 825


def certificate_file(folder: Path, host: str) -> Path:
    if (folder / USERS).exists():
        return folder / USERS
    today, file = datetime.datetime.now(datetime.UTC), folder / OWN
    names: list[x509.GeneralName] = [x509.DNSName("localhost")]
    with contextlib.suppress(ValueError):
        names.append(x509.IPAddress(ipaddress.ip_address(host)))
    with contextlib.suppress(OSError, ValueError):
        old = x509.load_pem_x509_certificate(file.read_bytes())
        fits = set(names) <= set(old.extensions.get_extension_for_class(x509.SubjectAlternativeName).value)
        if fits and old.not_valid_after_utc > today + datetime.timedelta(30):
            return file
    key, subject = ec.generate_private_key(ec.SECP256R1()), x509.Name.from_rfc4514_string("CN=Deskhand")
    begins, ends = today - datetime.timedelta(1), today + datetime.timedelta(DAYS)
    certificate = (
        x509.CertificateBuilder(subject, subject, key.public_key(), x509.random_serial_number(), begins, ends)
        .add_extension(x509.SubjectAlternativeName(names), critical=False)
        .add_extension(x509.ExtendedKeyUsage([ExtendedKeyUsageOID.SERVER_AUTH]), critical=False)
        .sign(key, hashes.SHA256())
    )
    pem = serialization.Encoding.PEM
    secret = key.private_bytes(pem, serialization.PrivateFormat.PKCS8, serialization.NoEncryption())
    write_private(file, certificate.public_bytes(pem) + secret)
    return file


def fingerprint(folder: Path) -> str:
    """Returns the SHA-256 fingerprint that a browser shows for the self-signed certificate, or "" if none is used."""
    if (folder / USERS).exists():
        return ""
    return x509.load_pem_x509_certificate((folder / OWN).read_bytes()).fingerprint(hashes.SHA256()).hex(" ").upper()
