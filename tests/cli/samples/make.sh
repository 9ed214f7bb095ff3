#!/bin/sh
# Has real programs save the samples again, from sources/. Each is named for its program.
# Needs pandoc, LibreOffice (with Math), pdflatex, qpdf, and from PyPI nbclient, ipykernel,
# python-docx, python-pptx, XlsxWriter, reportlab, pypdf and Pillow.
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

# The rest hold what is easily misread. These libraries have no command of their own.
python3 - <<'EOF'
import datetime, io
import docx, pptx, pptx.chart.data, pypdf, xlsxwriter
from docx.oxml import parse_xml
from docx.oxml.ns import nsdecls
from PIL import Image
from pptx.enum.chart import XL_CHART_TYPE
from pptx.util import Inches
from reportlab.pdfgen.canvas import Canvas
from reportlab.platypus import Paragraph, Table

frames = [Image.new("P", (4, 4), colour) for colour in ("red", "blue")]
frames[0].save("pillow-still.gif")
frames[0].save("pillow-animated.gif", save_all=True, append_images=frames[1:], loop=0)

book = xlsxwriter.Workbook("xlsxwriter.xlsx")
sheet, style = book.add_worksheet("Stock"), book.add_format
struck = style({"font_strikeout": True})
sheet.write_row(0, 0, ["What", "Value", "Cost"])
for row, (what, value, code) in enumerate([
    ("Share", 1, 9), ("Postcode", 2134, "00000"), ("Price", -1234.5, "$#,##0.00;($#,##0.00)"),
    ("Clay", 2.25, '0.0" kg"'), ("Due", 45292, "d mmm yyyy"),
], 1):
    sheet.write(row, 0, what)
    sheet.write(row, 1, value, style({"num_format": code}))
sheet.write_row(6, 0, ["Old", 7, 3])
sheet.set_row(6, options={"hidden": True})
sheet.set_column("C:C", options={"hidden": True})
sheet.write_row(7, 0, ["Sold", 8], struck)
sheet.write_rich_string(8, 0, struck, "six", " 10", style({"font_script": 1}), "3")
sheet.write_formula(8, 1, "=SUM(B7:B8)")
sheet.write_comment("B2", "Ask Ada")
sheet.insert_textbox("E2", "Draft")
book.add_worksheet("Notes").write_column(0, 0, ["Remark", "Dry first"])
book.close()

document = docx.Document()
dose = document.add_paragraph("Take 5 ")
dose.add_run("m").font.name = "Symbol"
dose.add_run("g.")
def add(label, *elements):
    paragraph = document.add_paragraph(label)
    for element in elements:
        paragraph._p.extend(parse_xml(f"<w:p {nsdecls('w', 'm')}>{element}</w:p>"))
add("Verdict: ",
    '<w:r><w:fldChar w:fldCharType="begin"><w:ffData><w:name w:val="v"/><w:ddList><w:result w:val="1"/>'
    '<w:listEntry w:val="pass"/><w:listEntry w:val="fail"/></w:ddList></w:ffData></w:fldChar></w:r>',
    "<w:r><w:instrText> FORMDROPDOWN </w:instrText></w:r>",
    '<w:r><w:fldChar w:fldCharType="end"/></w:r>')
add("Ways: ",
    '<m:oMath><m:d><m:e><m:f><m:fPr><m:type m:val="noBar"/></m:fPr><m:num><m:r><m:t>n</m:t></m:r></m:num>'
    "<m:den><m:r><m:t>k</m:t></m:r></m:den></m:f></m:e></m:d></m:oMath>")
document.add_paragraph("See ").add_run().add_picture("pillow-still.gif")
table = document.add_table(0, 4)
for row in [("Item", "Remark", "Debit", "Credit"), ("Rent", "May", "500", ""),
            ("Back", "The deposit of the flat", "", "500")]:
    for cell, text in zip(table.add_row().cells, row):
        cell.text = text
document.save("python-docx.docx")

talk = pptx.Presentation()
slide = talk.slides.add_slide(talk.slide_layouts[4])
for index, text in enumerate(["Fleet", "Keep", "Van", "Sell", "Boat"]):
    slide.placeholders[index].text = text
for index in (3, 2, 1):
    slide.shapes._spTree.append(slide.placeholders[index]._element)
slide = talk.slides.add_slide(talk.slide_layouts[6])
dated, nested = pptx.chart.data.CategoryChartData(number_format="0%"), pptx.chart.data.CategoryChartData()
dated.categories = [datetime.date(2024, 1, 1), datetime.date(2024, 2, 1)]
dated.add_series("Cracked", [0.25, 0.07])
for year, halves in [("2023", ["H1", "H2"]), ("2024", ["H1"])]:
    category = nested.add_category(year)
    for half in halves:
        category.add_sub_category(half)
nested.add_series("Bowls", [4, 5, 6])
for top, data in [(4, nested), (1, dated)]:
    slide.shapes.add_chart(XL_CHART_TYPE.LINE, Inches(1), Inches(top), Inches(6), Inches(2), data)
slide.shapes.add_ole_object(io.BytesIO(b"x"), "Equation.3", Inches(1), Inches(6.5), icon_file="pillow-still.gif")
talk.save("python-pptx.pptx")

page = Canvas("reportlab.pdf", invariant=True)
def draw(flowable, bottom):
    flowable.wrapOn(page, 400, 200)
    flowable.drawOn(page, 72, bottom)
draw(Paragraph("Take 10<super>3</super> mg of H<sub>2</sub>O for $50<super>1</super>."), 760)
rows = [["Item", "Debit", "Credit"], ["Rent", "500", ""], ["Refund", "", "500"]]
draw(Table(rows, colWidths=100, style=[("ALIGN", (1, 1), (-1, -1), "RIGHT")]), 680)
draw(Paragraph("<super>1</super>20 more by post."), 600)
page.showPage()
for x, y, label in [(72, 760, "Born:"), (300, 760, "Work:"), (72, 730, "Home:"), (90, 700, "Dog"),
                    (190, 700, "Cat"), (72, 670, "Size:"), (72, 640, "Remarks")]:
    page.drawString(x, y, label)
for name, x, y, value in [("born", 110, 755, "Exampleton"), ("work", 340, 755, ""),
                          ("remarks", 72, 615, "None so far"), ("home", 110, 725, "")]:
    page.acroForm.textfield(name=name, x=x, y=y, value=value, height=18)
page.acroForm.checkbox(name="dog", x=72, y=698, size=12, checked=True)
page.acroForm.checkbox(name="cat", x=172, y=698, size=12)
page.acroForm.choice(name="size", x=110, y=665, height=18, value="l", options=[("Small", "s"), ("Large", "l")])
page.save()
# Fill one field as scripts do: with a value, and no appearance.
filled = pypdf.PdfWriter(clone_from="reportlab.pdf")
for widget in (annotation.get_object() for annotation in filled.pages[1]["/Annots"]):
    if widget["/T"] == "home":
        widget[pypdf.generic.NameObject("/V")] = pypdf.generic.TextStringObject("Sampleville, 5 €")
        del widget["/AP"]
filled.write("reportlab.pdf")
EOF

libreoffice --convert-to docx python-docx.docx
libreoffice --convert-to pdf python-docx.docx
libreoffice --convert-to xlsx xlsxwriter.xlsx
mv "$scratch/python-docx.pdf" libreoffice-form.pdf
mv "$scratch/python-docx.docx" libreoffice-form.docx
mv "$scratch/xlsxwriter.xlsx" libreoffice-formats.xlsx
pdflatex -interaction=batchmode -output-directory="$scratch" sources/accounts.tex
mv "$scratch/accounts.pdf" pdflatex-table.pdf
