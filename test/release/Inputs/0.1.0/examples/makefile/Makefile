# Builds the program of ../cmake-project with Make alone.
VPATH = ../cmake-project
CLFOLD ?= clfold

mirror: main.c mirror_cl.h
	$(CC) $(CFLAGS) -I. $< -lOpenCL -o $@

# The depfile lists the kernel's headers, so that a change in one of them folds it again.
%_cl.h: %.cl
	$(CLFOLD) $< --limits 512,64,12 --header $@ -MD -MP
-include mirror_cl.d

.PHONY: clean
clean:
	$(RM) mirror mirror_cl.h mirror_cl.d
