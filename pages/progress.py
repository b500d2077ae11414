import streamlit as st

from core.ui import open_page, storage
from core.ui.progress import backups, hand_in, mastery, next_steps
from exercises import LESSONS

book = storage.notebook(open_page(LESSONS))

st.title("My progress", anchor=False)
mastery(book.progress)
next_steps(book.progress)
st.header("Hand in your work", anchor=False)
hand_in(book)
st.header("Keep it safe", anchor=False)
backups(book)
