"""The parts of scripts/vendor_baseline.py and scripts/ggml_baseline.py."""
