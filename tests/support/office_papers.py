"""Makes invoices, scans and mails for the tests."""

import io
from email.message import EmailMessage

import numpy as np
import pypdfium2
from matplotlib import rc_context
from matplotlib.backends.backend_pdf import PdfPages
from matplotlib.figure import Figure
from PIL import Image, ImageFilter

WIDTH, HEIGHT = 595, 842


def pdf(file, *pages):
    """Each page is a list of texts, each with its place in points and perhaps its size."""
    with rc_context({"pdf.fonttype": 42, "text.parse_math": False}), PdfPages(file) as book:
        for texts in pages:
            figure = Figure(figsize=(WIDTH / 72, HEIGHT / 72))
            for x, y, words, *size in texts:
                figure.text(x / WIDTH, 1 - y / HEIGHT, words, fontsize=size[0] if size else 10)
            book.savefig(figure)
    return file


def invoice(
    file, number="K-20417", day="15 March 2027", lines=(("Oak shelf", 3, 120), ("Brass hook", 12, 4.5)), **other
):
    """Return what a ledger would get of it. `other` may give another title, issuer, currency, total or its label."""
    title, issuer, sign = (
        other.get("title", "Invoice"),
        other.get("issuer", "Harrow Joinery Ltd"),
        other.get("sign", "£"),
    )
    head = [(50, 50, issuer, 13), (50, 68, f"post@{issuer.split()[0].lower()}.example"), (400, 56, title, 20)]
    pages = [[*head, (400, 110, "Number:"), (470, 110, number), (400, 126, "Date:"), (470, 126, day)]]
    net, y = sum(count * price for _, count, price in lines), 170
    rows = [((50, "Item"), (330, "Qty"), (400, "Price"), (480, "Amount"))]
    rows += [
        ((50, item), (330, str(n)), (400, f"{price:,.2f}"), (480, f"{n * price:,.2f}")) for item, n, price in lines
    ]
    sums = {"Net": net, "VAT 20%": net / 5, other.get("label", "Total"): other.get("total", net * 1.2)}
    for row in (*rows, *(((400, label), (480, f"{sign}{amount:,.2f}")) for label, amount in sums.items() if label)):
        if (y := y + 22) > 780:
            pages, y = [*pages, []], 60
        pages[-1] += [(x, y, words) for x, words in row]
    pdf(file, *pages)
    return f"{net * 1.2:.2f}"


def scanned(file, scan, dice, turn=0):
    pages, noise = [], np.random.default_rng(dice.randrange(2**32))
    for page in pypdfium2.PdfDocument(file):
        picture = page.render(200 / 72, grayscale=True).to_pil()
        picture = picture.rotate(dice.uniform(-1.5, 1.5), Image.BICUBIC, fillcolor=255).filter(
            ImageFilter.GaussianBlur(0.6)
        )
        grey = np.asarray(picture) * 0.85 + 25 + noise.normal(0, 6, picture.size[::-1])
        Image.fromarray(grey.clip(0, 255).astype(np.uint8)).rotate(turn, expand=True).save(
            jpeg := io.BytesIO(), "JPEG", quality=70
        )
        pages.append(Image.open(jpeg))
    pages[0].save(scan, resolution=200, **({"save_all": True, "append_images": pages[1:]} if pages[1:] else {}))
    return scan


def mail(sender, subject, body, *attachments, html=False, **headers):
    letter = EmailMessage()
    for name, value in {"From": sender, "To": "office@example.org", "Subject": subject, **headers}.items():
        letter[name.replace("_", "-")] = value
    letter.set_content(body, subtype="html" if html else "plain")
    for file in attachments:
        letter.add_attachment(file.read_bytes(), "application", "octet-stream", filename=file.name)
    return letter.as_bytes()
