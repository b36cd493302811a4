"""The experiment of Thomann, Kuntzer, Schüpbach-Regula and Rieder (2024)."""
