"""Confirming a certificate from its own content. Nothing here searches, and nothing in a certificate is believed.

`parts.confirm` is the way in. Each result must follow from its own statement and evidence, and there is no checksum: an
edit that leaves everything true, such as a wider enclosure or another valid proof, is accepted.
"""
