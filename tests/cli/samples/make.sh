#!/bin/sh
# Has real programs save the samples again, from sources/. Each is named for its program.
# Needs pandoc, LibreOffice (with Math), pdflatex, qpdf, and Jupyter's nbclient and ipykernel.
set -eu
cd "$(dirname "$0")"
scratch=$(mktemp -d)
trap 'rm -r "$scratch"' EXIT

libreoffice() {
    soffice "-env:UserInstallation=file://$scratch/profile" --headless "$@" --outdir "$scratch"
}

pandoc sources/report.md -o pandoc.docx
pandoc sources/talk.md -o pandoc.pptx

libreoffice --convert-to docx pandoc.docx
libreoffice --convert-to pptx pandoc.pptx
# The options have it read dates and formulas as such.
libreoffice --convert-to xlsx --infilter=CSV:44,34,76,1,,1033,false,true sources/orders.csv
pandoc sources/talk.md -o "$scratch/talk.odt"
libreoffice --convert-to pdf "$scratch/talk.odt"
mv "$scratch/pandoc.docx" libreoffice.docx
mv "$scratch/pandoc.pptx" libreoffice.pptx
mv "$scratch/orders.xlsx" libreoffice.xlsx
mv "$scratch/talk.pdf" libreoffice.pdf

pdflatex -interaction=batchmode -output-directory="$scratch" sources/paper.tex
mv "$scratch/paper.pdf" pdflatex.pdf

# The first needs a password to be read, the second only to be changed.
qpdf --encrypt reader owner 256 -- pdflatex.pdf qpdf-locked.pdf
qpdf --encrypt '' owner 128 --use-aes=y --modify=none -- pdflatex.pdf qpdf-restricted.pdf

pandoc sources/cells.md -o jupyter.ipynb
jupyter execute --inplace --allow-errors jupyter.ipynb
