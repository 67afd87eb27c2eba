"""The Streamlit app. It draws and schedules; the mathematics is in `engine`. Internal."""
