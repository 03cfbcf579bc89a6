for(i=4e3;r=--i/3;x.fillRect(950+S(i)*r,530+C(i)*r,r/7,r/7))x.fillStyle=R(k=5e4/i/((t+i*.4998)%1),k/2,40)
