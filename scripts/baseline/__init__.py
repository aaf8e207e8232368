"""The parts of scripts/vendor_baseline.py."""
