"""Plots the density of the ash that soups leave. It needs matplotlib."""

import matplotlib.pyplot as plt
import numpy as np

import gpulife

SIDE = 2048

densities = np.linspace(0.05, 0.8, 16)
ash = []
for density in densities:
    board = gpulife.Board.soup(SIDE, density, seed=1)
    board.step(20_000)
    ash.append(board.population / SIDE**2)
    print(f"{density:.2f}  {ash[-1]:.4f}")

plt.plot(densities, ash, "o-")
plt.axhline(0.0287, color="grey", linestyle="--", label="0.0287")
plt.xlabel("density of the soup")
plt.ylabel("density after 20,000 generations")
plt.legend()
plt.savefig("ash_density.png")
