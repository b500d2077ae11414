"""Settings for the server's process that Streamlit's configuration has no place for."""

import gc
from functools import cache

import streamlit as st
from starlette.formparsers import MultiPartParser
from threadpoolctl import threadpool_limits


@cache
def prepare_process() -> None:
    # Community Cloud overrides config.toml with a setting that shows tracebacks.
    st.set_option("client.showErrorDetails", "none")
    # Otherwise an upload over 1 MB passes through a temporary file. Visitors' files stay in memory.
    MultiPartParser.spool_max_size = 0
    # Each visitor has a thread already, and a free instance sees far more cores than it may use.
    threadpool_limits(1)
    # Everything imported so far lives for ever, so the collector need not stop the class to look at it.
    gc.freeze()
